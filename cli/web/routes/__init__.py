"""The routes of the GM's site and of the players' shared view."""
