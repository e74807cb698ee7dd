"""Importing files into a campaign: character sheets, spreadsheets, online tables, and other copies of it."""
