"""The damage types that would have changed a hit which was recorded without one."""

from typing import TYPE_CHECKING

from ledger import events
from ledger.name_matching import caseless
from projections import requests
from projections.engine.damage_types import STANDARD_TYPES
from projections.engine.defences import types_defended
from projections.snapshots.history import History

if TYPE_CHECKING:
    from projections.queries.follow_up import FollowUp


def lacks_type(hit: events.Damage) -> bool:
    """Whether it is one amount, of no standard type, to which a defence could still apply."""
    return bool(hit.amount) and not (hit.final or hit.parts or hit.type in STANDARD_TYPES)


def types_that_matter(hit: events.Event, history: History) -> list[str]:
    """The types against which a target of this untyped hit had a defence that the reader can see."""
    if not isinstance(hit, events.Damage) or not lacks_type(hit):
        return []
    from projections.episodes import just_before

    # The hit itself may have ended a rage.
    before = just_before(hit)
    then = history.as_known(history.fold_to(before), before).state.characters
    return types_defended(then[key] for key in hit.who if key in then)


def type_offers(number: int, hit: events.Damage, history: History) -> "list[FollowUp]":
    """One amendment for each type that matters."""
    types = types_that_matter(hit, history)
    if not types or caseless(hit.type) in types:
        return []
    from projections.queries.follow_up import FollowUp

    # A word such as "sword" was taken for the type, and should not be lost.
    kept = {"source": hit.type} if hit.type and not hit.source else {}
    return [FollowUp("resisted", number, requests.Amend(number, options={"type": kind, **kept})) for kind in types]
