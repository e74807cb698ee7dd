"""What the page says back after a request, with its buttons."""
