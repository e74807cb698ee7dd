"""Writing: the transaction, its judgement of an entry, and the remedies for one that is refused."""
