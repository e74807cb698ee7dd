"""Wounds, drains, injuries, diseases, poisons and blocks on healing."""

from ledger import events
from ledger.name_matching import caseless
from projections.engine.handler_registry import for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.exhaustion import exhaust_until, shift_exhaustion
from projections.engine.mechanics.hit_points import refresh_form_maximum, refresh_maximum, wake_if_due
from projections.engine.state import Affliction, Character, Form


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
            drain(game, character, harm.amount, lasting=harm.lasting, in_form=harm.may_go_to_form)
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
    lift(game, character, remedy.affliction, remedy.amount, remedy.name)


def lift(game: MechanicContext, character: Character, kind: str, amount: int | None = None, name: str = "") -> None:
    """Takes an affliction away. Without `amount` or `name`: one level, one wound, all drains, or the oldest."""
    match kind:
        case "exhaustion":
            shift_exhaustion(game, character, -(amount or 1), "cured")
        case "wound":
            shift_wounds(game, character, -(amount or 1), "cured")
        case "drain":
            points = amount or drained(character)
            for pool in _pools(character):
                # Lasting drains first, since a night's rest lifts the others anyway.
                lasting = min(points, pool.lasting_drain)
                ordinary = min(points - lasting, pool.drain)
                pool.lasting_drain -= lasting
                pool.drain -= ordinary
                points -= lasting + ordinary
            _refresh_maximums(game, character, "cured")
        case _:
            end_affliction(game, character, kind, name)


def suffers(character: Character, kind: str) -> bool:
    """Whether they have an affliction of this kind."""
    counted = {"exhaustion": character.exhaustion, "wound": character.wounds, "drain": drained(character)}
    return bool(counted.get(kind) or _find(character, kind, ""))


def drain(
    game: MechanicContext, character: Character, points: int, *, lasting: bool = False, in_form: bool = True
) -> None:
    """Lowers their maximum. A form takes the drain, unless it is not meant for one `in_form`."""
    pool = character.form if character.form and in_form else character
    pool.lasting_drain += points if lasting else 0
    pool.drain += 0 if lasting else points
    _refresh_maximums(game, character, "lasting_drain" if lasting else "drain")


def drained(character: Character) -> int:
    return sum(pool.drain + pool.lasting_drain for pool in _pools(character))


def _pools(character: Character) -> list[Character | Form]:
    return [character.form, character] if character.form else [character]


def _refresh_maximums(game: MechanicContext, character: Character, rule: str) -> None:
    refresh_maximum(game, character, rule)
    if character.form:
        refresh_form_maximum(game, character, character.form)


def shift_wounds(game: MechanicContext, character: Character, count: int, rule: str, ruling: str = "") -> None:
    before, character.wounds = character.wounds, max(character.wounds + count, 0)
    if before != character.wounds:
        game.changed(character, "wounds", before, character.wounds, rule, ruling)


def end_drains(game: MechanicContext, character: Character, rule: str, *, lasting_too: bool) -> None:
    for pool in _pools(character):
        pool.drain = 0
        if lasting_too:
            pool.lasting_drain = 0
    _refresh_maximums(game, character, rule)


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
