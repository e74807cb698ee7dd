"""Recording what the page submits, exactly once."""
