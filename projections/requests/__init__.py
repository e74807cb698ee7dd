"""One class for each recording command. Pass one to `Campaign.record` or `Campaign.preview`."""

from projections.requests.base import Request
from projections.requests.correcting import Amend, Move, Redo, Undo
from projections.requests.health import (
    Ability,
    Afflict,
    Cure,
    Damage,
    DeathSave,
    Heal,
    Revive,
    Save,
    Stabilize,
    Temp,
    Use,
)
from projections.requests.passing import Awake, Exert, Meal, Sleep, Stock, Wait
from projections.requests.resting import Camp, Downtime, Rest, Wake
from projections.requests.roster import Claim, Join, Leave, Set, Sheet
from projections.requests.setup import New, Note, RulesUse, Session
from projections.requests.spending import Spend

__all__ = [
    "Ability",
    "Afflict",
    "Amend",
    "Awake",
    "Camp",
    "Claim",
    "Cure",
    "Damage",
    "DeathSave",
    "Downtime",
    "Exert",
    "Heal",
    "Join",
    "Leave",
    "Meal",
    "Move",
    "New",
    "Note",
    "Redo",
    "Request",
    "Rest",
    "Revive",
    "RulesUse",
    "Save",
    "Session",
    "Set",
    "Sheet",
    "Sleep",
    "Spend",
    "Stabilize",
    "Stock",
    "Temp",
    "Undo",
    "Use",
    "Wait",
    "Wake",
]

BY_COMMAND: dict[str, type[Request]] = {
    kind.command: kind for kind in map(globals().__getitem__, __all__) if kind is not Request
}
