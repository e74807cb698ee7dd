"""The ledger as a page: a site for the GM, one that the players share, and one for a player's own link."""
