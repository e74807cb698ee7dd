"""The history as people read it, entry by entry or summed up. The recap, the exports and the timeline share it."""
