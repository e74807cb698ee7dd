"""Reads characters from D&D Beyond."""
