"""What was recorded. Knows no game rule."""
