"""The ledger as a page: one site for the GM, and one that only shows for the players."""
