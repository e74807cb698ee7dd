"""Why a player's sheet and the ledger disagree: the corrections that would make a claim hold."""

from projections.queries.reconcile.mistakes import Kind, Mistake
from projections.queries.reconcile.report import Reconciliation, Suggestion, reconcile
from projections.queries.reconcile.stretch import Gap

__all__ = ["Gap", "Kind", "Mistake", "Reconciliation", "Suggestion", "reconcile"]
