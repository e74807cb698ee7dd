"""Why the players' sheets and the ledger disagree: the corrections that would make their claims hold."""

from projections.queries.reconcile.ranking import Reconciliation, reconcile

__all__ = ["Reconciliation", "reconcile"]
