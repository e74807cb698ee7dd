"""The game: facts in, state out. It is pure, and knows no store."""
