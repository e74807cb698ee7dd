"""The features that come into play as a rest ends, such as Song of Rest and Arcane Recovery."""

from collections.abc import Iterator

from ledger import events
from projections import requests
from projections.engine.effect_catalogue import catalogue, known_formula_value
from projections.engine.effect_stacking import by_name
from projections.engine.mechanics.hit_dice import dice_to_spend
from projections.engine.name_lookup import PARTY, party_of
from projections.engine.recovery_features import best_recovery, recovery_feature
from projections.engine.resource_names import SLOTS
from projections.engine.rules.model import KnownEffect, RestKind
from projections.engine.state import Character
from projections.queries.follow_up import FollowUp
from projections.snapshots.history import History


def rest_offers(history: History) -> Iterator[FollowUp]:
    """One suggestion for each such feature that has yet to be used, until the story moves on from the rest."""
    fold, number = history.latest, _rest_just_ended(history)
    rested = [c for c in fold.state.characters.values() if c.takes_part and c.allowance and c.allowance.rest == number]
    offered: set[str] = set()
    for owner in (each for each in rested if each.hp):
        kind = fold.rules.rests.get(owner.allowance.kind if owner.allowance else "")
        for effect, *_ in by_name(owner.effects):
            known = catalogue(fold.rules).get(effect.name)
            if known and known.offered_to and _follows(known, kind) and effect.name not in offered:
                offered.add(effect.name)
                yield from _for_the_party(history, number, effect.name, known, owner, rested)
        for name, ability in owner.abilities.items():
            known = recovery_feature(fold.rules, name) if ability.left and not ability.spell else None
            if known and _follows(known, kind) and (regained := best_recovery(known, owner)):
                use = requests.Use(history.info.name(owner.key), name, regains=_as_typed(regained))
                yield FollowUp("rest_recovery", number, use, f"{owner.key} {name}")


def _rest_just_ended(history: History) -> int:
    """The number of the last rest, if only its hit dice and its features have been recorded since; or else 0."""
    for number, event, _ in history.timeline.rows.newest_standing(history.timeline.last):
        if isinstance(event, events.Rest):
            return number
        is_feature = event.kind == "effect" and isinstance(event, events.Effect) and event.minutes in (0, None)
        is_recovery = isinstance(event, events.Use) and event.regains
        if not (is_feature or is_recovery or isinstance(event, events.Spend | events.Correction)):
            break
    return 0


def _follows(known: KnownEffect, kind: RestKind | None) -> bool:
    return kind is not None and kind.counts_as is not None and known.in_rest in (None, kind.counts_as)


def _for_the_party(
    history: History, rest: int, name: str, known: KnownEffect, owner: Character, rested: list[Character]
) -> Iterator[FollowUp]:
    if any(name in each.had_once for each in rested) or (known.dice_bonus and not any(map(_rolls_hit_dice, rested))):
        return
    # Where it cannot reach them all: its owner, and then those who need it most.
    neediest = sorted(rested, key=lambda each: (each is not owner, each.hp - each.max_hp))
    keys = [each.key for each in neediest[: known_formula_value(known.offered_to, known, owner)]]
    state = history.latest.state
    is_party = set(keys) == {key for key in party_of(state) if not state.characters[key].companion}
    who = PARTY if is_party else tuple(history.info.name(each.key) for each in rested if each.key in keys)
    if faces := known_formula_value(known.offered_faces, known, owner):
        yield FollowUp("rest_roll", rest, requests.Effect(who, name, f"1d{faces}"), name)
    else:
        yield FollowUp(
            "rest_amount", rest, requests.Effect(who, name, _last_amount(history, name) or owner.level), name
        )


def _rolls_hit_dice(character: Character) -> bool:
    pool = character.form or character
    has_rolled = character.allowance and character.allowance.has_rolled
    return pool.hp < pool.max_hp and bool(has_rolled or dice_to_spend(character))


def _last_amount(history: History, name: str) -> int:
    items = history.timeline.rows.newest_standing(history.timeline.last, events.topics_of(events.Effect))
    return next((e.amount for _, e, _ in items if isinstance(e, events.Effect) and e.name == name and e.amount), 0)


def _as_typed(regained: dict[str, int]) -> tuple[str, ...]:
    """A level for each slot, or the number of points."""
    return tuple(
        word
        for name, count in regained.items()
        for word in ([str(SLOTS.index(name) + 1)] * count if name in SLOTS else [str(count)])
    )
