"""One class for each recording command. Pass one to `Campaign.record` or `Campaign.preview`."""

from projections.requests.abilities import Ability, Regain, Use
from projections.requests.afflictions import Afflict, Cure, Save
from projections.requests.amend import Amend
from projections.requests.base import Request
from projections.requests.campaign_setup import New, Note, RulesUse, Scene, Session
from projections.requests.effects import Effect, End
from projections.requests.health import Damage, DeathSave, Heal, Revive, Stabilize, Temp
from projections.requests.move import Move
from projections.requests.places import Place, Regroup, Split
from projections.requests.rests import Camp, Downtime, Rest, Wake
from projections.requests.roster import Join, Leave, Sheet
from projections.requests.spells import Cast
from projections.requests.spend_hit_dice import Spend
from projections.requests.stated_values import Claim, Observed, Set
from projections.requests.time_and_food import Awake, Exert, Meal, Sleep, Stock, Wait
from projections.requests.undo_redo import Redo, Undo

__all__ = [
    "Ability",
    "Afflict",
    "Amend",
    "Awake",
    "Camp",
    "Cast",
    "Claim",
    "Cure",
    "Damage",
    "DeathSave",
    "Downtime",
    "Effect",
    "End",
    "Exert",
    "Heal",
    "Join",
    "Leave",
    "Meal",
    "Move",
    "New",
    "Note",
    "Observed",
    "Place",
    "Redo",
    "Regain",
    "Regroup",
    "Request",
    "Rest",
    "Revive",
    "RulesUse",
    "Save",
    "Scene",
    "Session",
    "Set",
    "Sheet",
    "Sleep",
    "Spend",
    "Split",
    "Stabilize",
    "Stock",
    "Temp",
    "Undo",
    "Use",
    "Wait",
    "Wake",
]
