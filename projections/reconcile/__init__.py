"""Why a player's sheet and the ledger disagree: the corrections that would make a claim hold."""

from projections.reconcile.mistakes import Kind, Mistake
from projections.reconcile.report import Reconciliation, Suggestion, reconcile
from projections.reconcile.stretch import Gap

__all__ = ["Gap", "Kind", "Mistake", "Reconciliation", "Suggestion", "reconcile"]
