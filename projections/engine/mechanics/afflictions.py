"""Wounds, drains, injuries, diseases, poisons and blocks on healing."""

from ledger import events
from ledger.name_matching import caseless
from projections.engine.handler_registry import for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.exhaustion import exhaust_until, shift_exhaustion
from projections.engine.mechanics.hit_points import refresh_maximum, wake_if_due
from projections.engine.state import Affliction, Character


@for_each(events.Afflict)
def afflict(game: MechanicContext, character: Character, harm: events.Afflict) -> None:
    match harm.affliction:
        case "exhaustion" if harm.minutes:
            exhaust_until(game, character, harm.amount, game.minute + harm.minutes)
        case "exhaustion":
            shift_exhaustion(game, character, harm.amount, "afflicted")
        case "wound":
            shift_wounds(game, character, harm.amount, "afflicted")
        case "drain":
            character.lasting_drain += harm.amount if harm.lasting else 0
            character.drain += 0 if harm.lasting else harm.amount
            refresh_maximum(game, character, "lasting_drain" if harm.lasting else "drain")
        case kind:
            days = harm.amount if kind == "injury" else 0
            affliction = _find(character, kind, harm.name)
            if affliction is None:
                affliction = Affliction(kind, harm.name, entry=game.entry)
                character.afflictions.append(affliction)
            affliction.days = days
            _report_affliction(game, character, "injured" if days else "affliction_began", affliction)


@for_each(events.Cure)
def cure(game: MechanicContext, character: Character, remedy: events.Cure) -> None:
    match remedy.affliction:
        case "exhaustion":
            shift_exhaustion(game, character, -(remedy.amount or 1), "cured")
        case "wound":
            shift_wounds(game, character, -(remedy.amount or 1), "cured")
        case "drain":
            points = remedy.amount or character.drain + character.lasting_drain
            # Lasting drains first, since a night's rest lifts the others anyway.
            lasting = min(points, character.lasting_drain)
            character.lasting_drain -= lasting
            character.drain = max(character.drain - (points - lasting), 0)
            refresh_maximum(game, character, "cured")
        case kind:
            end_affliction(game, character, kind, remedy.name)


def shift_wounds(game: MechanicContext, character: Character, count: int, rule: str, ruling: str = "") -> None:
    before, character.wounds = character.wounds, max(character.wounds + count, 0)
    if before != character.wounds:
        game.changed(character, "wounds", before, character.wounds, rule, ruling)


def end_drains(game: MechanicContext, character: Character, rule: str, *, lasting_too: bool) -> None:
    character.drain = 0
    if lasting_too:
        character.lasting_drain = 0
    refresh_maximum(game, character, rule)


def end_affliction(game: MechanicContext, character: Character, kind: str, name: str = "") -> None:
    """The one so named, or else the oldest of its kind."""
    if affliction := _find(character, kind, name):
        character.afflictions.remove(affliction)
        _report_affliction(game, character, "affliction_ended", affliction)
        wake_if_due(game, character)


def mend_injuries(game: MechanicContext, character: Character, days: int) -> None:
    for injury in [affliction for affliction in character.afflictions if affliction.kind == "injury"]:
        injury.days -= days
        if injury.days > 0:
            _report_affliction(game, character, "injured", injury)
        else:
            end_affliction(game, character, "injury", injury.name)


def _find(character: Character, kind: str, name: str) -> Affliction | None:
    of_kind = (affliction for affliction in character.afflictions if affliction.kind == kind)
    return next((affliction for affliction in of_kind if not name or caseless(affliction.name) == caseless(name)), None)


def _report_affliction(game: MechanicContext, character: Character, rule: str, affliction: Affliction) -> None:
    data = {"name": affliction.name, "days": affliction.days}
    game.tell(character.key, rule, affliction=affliction.kind, **data)
