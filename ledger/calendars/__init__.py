"""Dates as a world names them. The ledger itself counts only days and minutes."""
