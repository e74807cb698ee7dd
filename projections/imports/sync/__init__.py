"""Bringing the ledger in line with an account of the game that is kept elsewhere, such as a spreadsheet."""
