"""Merging a copy of the campaign that has gone its own way."""
