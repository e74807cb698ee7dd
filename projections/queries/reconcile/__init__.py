"""Why a player's sheet and the ledger disagree: the corrections that would make a claim hold."""

from projections.queries.reconcile.report import Reconciliation, reconcile

__all__ = ["Reconciliation", "reconcile"]
