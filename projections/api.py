"""The usual names of the Python API, in one place. Nothing in restledger imports this, so no command pays for it."""

from ledger.clock import time_text
from ledger.errors import BadInput, LedgerError, Refused, StorageError
from projections import requests
from projections.campaign import Campaign
from projections.imports.import_result import ConsentRequired, ImportResult
from projections.log import Filter
from projections.outcome import DiesInHindsight, Forbidden, Outcome
from projections.queries.status import Status
from projections.reading import Reading
from projections.recording.draft_changes import Draft
from projections.recording.editing.lines import EditedLine
from projections.recording.transaction import Transaction
from projections.requests import Request

__all__ = [
    "BadInput",
    "Campaign",
    "ConsentRequired",
    "DiesInHindsight",
    "Draft",
    "EditedLine",
    "Filter",
    "Forbidden",
    "ImportResult",
    "LedgerError",
    "Outcome",
    "Reading",
    "Refused",
    "Request",
    "Status",
    "StorageError",
    "Transaction",
    "requests",
    "time_text",
]
