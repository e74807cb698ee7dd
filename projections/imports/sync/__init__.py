"""Bringing the ledger in line with a log of the game that is kept elsewhere, such as a spreadsheet."""
