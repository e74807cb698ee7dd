"""Reads actors that were exported from Foundry VTT."""
