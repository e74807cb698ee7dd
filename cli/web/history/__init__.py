"""The History view: the story with running balances, and the draft in which the GM mends it."""
