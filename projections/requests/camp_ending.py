"""The rest that an open camp becomes when it ends."""

from typing import Any

from msgspec.structs import asdict, replace

from ledger import events, game_order
from projections.engine.fold import Fold
from projections.engine.name_lookup import own_time, party_of
from projections.engine.state import State
from projections.story.clock_derived_times import minutes_in_camp

# The rest that ends a camp starts where the camp does, however that came by its time.
_ONLY_THE_CAMPS = ("planned_minutes", "when_ready", "stated", "meanwhile")


def rest_on_waking(
    camp_number: int, camp: events.Camp, at_start: Fold, state: State, now: int, number: int
) -> events.Rest:
    """The rest that a camp, open in `state`, would be if it ended now, or at its full length if that is later."""
    who = next((span.who for span in state.ongoing if span.entry == camp_number), camp.who)
    if camp.party:
        camp = replace(camp, who=who, party=party_of(at_start.state))
    minutes = minutes_in_camp(at_start, camp, camp.who, own_time(who, state, now))
    fields = {key: value for key, value in asdict(camp).items() if key not in _ONLY_THE_CAMPS}
    fields["order"] = game_order.right_after(camp.order, number)
    return events.Rest(**fields, minutes=minutes, camp=camp_number, usual_length=True)


def terms_added_on_waking(camp: events.Camp, terms: dict[str, Any]) -> dict[str, Any]:
    """The fields that a wake's terms change. They add to the camp's; a watch replaces only that character's own."""
    changes = {key: value for key, value in terms.items() if value or (key in ("food", "water") and value == 0)}
    changes["watch"] = dict(sorted((camp.watch | terms["watch"]).items()))
    for key in ("tended", "healer", "in_armor"):
        changes[key] = tuple(dict.fromkeys((*getattr(camp, key), *terms[key])))
    if terms["safe"] or terms["unsafe"]:
        changes |= {"safe": terms["safe"], "unsafe": terms["unsafe"]}
    return changes
