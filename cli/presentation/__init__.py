"""Reports as lines of text and as JSON, shared by the terminal, the exports and the page."""
