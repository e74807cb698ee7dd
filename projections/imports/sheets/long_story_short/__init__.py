"""Reads characters that were exported from Long Story Short."""
