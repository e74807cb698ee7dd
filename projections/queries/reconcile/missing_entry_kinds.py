"""What kind of entry, if it had been made, could close a gap."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from ledger import events
from ledger.events import EffectTerms
from projections.engine.effect_catalogue import catalogue, takes_amount
from projections.engine.mechanics.abilities import ability_among
from projections.engine.rules.model import KnownEffect, RuleSet
from projections.engine.state import Character
from projections.queries.reconcile.character_replay import CharacterReplay
from projections.queries.reconcile.mistakes import MistakeKind
from projections.queries.reconcile.search_window import ClaimedValue, Mismatches, SearchWindow
from projections.queries.reconcile.typical_amounts import TypicalAmounts

_RECENT_FACTS = 60
# How likely an effect is that this character, or this party, has not been seen to use.
_UNSEEN_EFFECT = 0.01
# A spell is often cast without a word about its slot.
_FORGOTTEN_USE = 4
_COUNTED_AFFLICTIONS: dict[str, events.AfflictionKind] = {
    "exhaustion": "exhaustion",
    "wounds": "wound",
    "max_hp": "drain",
}


class EntryGuess(NamedTuple):
    """A kind of entry that may be missing, without its place.

    `make` takes what is common to all events, and the amount if that is `sized_by` some claimed value. `chance` is that
    of an amount, and `suits` says whether it could befall a character in that state.
    """

    kind: MistakeKind
    make: Callable[..., events.Event]
    factor: float = 1
    sized_by: ClaimedValue | None = None
    chance: Callable[[int], float] = lambda amount: 1
    suits: Callable[[Character], bool] | None = None


class EntryGuesser:
    """Lists the kinds of entry that could close a gap."""

    def __init__(self, window: SearchWindow, rules: RuleSet) -> None:
        self._window, self._catalogue = window, catalogue(rules)
        self._amounts = {kind: TypicalAmounts(window.facts, kind) for kind in (events.Damage, events.Heal, events.Temp)}

    def about(self, gap: ClaimedValue, replay: CharacterReplay) -> list[EntryGuess]:
        claim = next(event for entry, event in replay.facts if entry == gap.entry)
        character = replay.character_before(claim)
        assert character is not None
        guesses = [*self._plain_guesses(gap, replay.mismatches), *self._effects(gap, replay, character)]
        hp = gap._replace(value="hp", name="")
        if gap != hp and replay.mismatches.get(hp, 0) > 0 and self._has_fallen(replay):
            # Left lying at 0 HP, they miss a rest and all that it gives.
            chance = self._amounts[events.Heal].chance
            guesses.append(
                EntryGuess(MistakeKind.MISSING_HEALING, events.Heal, 1, hp, chance, lambda each: not each.hp)
            )
        return guesses

    def _plain_guesses(self, gap: ClaimedValue, mismatches: Mismatches) -> Iterator[EntryGuess]:
        count, is_higher = abs(mismatches[gap]), mismatches[gap] > 0
        if gap.value in ("hp", "temp_hp"):
            gain = (
                (MistakeKind.MISSING_HEALING, events.Heal)
                if gap.value == "hp"
                else (MistakeKind.MISSING_ENTRY, events.Temp)
            )
            kind, event = gain if is_higher else (MistakeKind.MISSING_HIT, events.Damage)
            yield EntryGuess(kind, event, sized_by=gap, chance=self._amounts[event].chance)
            if is_higher and gap.value == "hp":
                yield EntryGuess(MistakeKind.MISSING_ENTRY, events.Temp, 0.2, gap, self._amounts[events.Temp].chance)
        elif gap.value == "uses":
            make = partial(events.Regain if is_higher else events.Use, name=gap.name, count=count)
            yield EntryGuess(MistakeKind.MISSING_ENTRY, make, 0.1 if is_higher else _FORGOTTEN_USE)
        elif affliction := _COUNTED_AFFLICTIONS.get(gap.value):
            is_worse = is_higher != (gap.value == "max_hp")
            change = partial(events.Afflict if is_worse else events.Cure, affliction=affliction, amount=count)
            yield EntryGuess(MistakeKind.MISSING_ENTRY, change, 0.03 / count)

    def _effects(self, gap: ClaimedValue, replay: CharacterReplay, character: Character) -> Iterator[EntryGuess]:
        for name in self._running(gap.who):
            yield EntryGuess(MistakeKind.EFFECT_LEFT_ON, partial(events.End, name=name), suits=partial(_is_on, name))

        hp = gap._replace(value="hp", name="")
        for name, known in self._catalogue.items():
            ability = ability_among(character, _spends(name, known, self._catalogue))
            if (
                known.restores_up_to
                or not _bears_on(known, gap, ability)
                or (gap.value != "uses" and replay.mismatches[gap] < 0)
            ):
                continue
            seen = [
                e
                for _, e in self._window.suspects
                if e.kind == "effect" and isinstance(e, events.Effect) and e.name == name
            ]
            factor = 1 if ability or any(gap.who in event.who for event in seen) else _UNSEEN_EFFECT
            guess = EntryGuess(
                MistakeKind.EFFECT_FORGOTTEN, self._maker(name, known), factor, suits=partial(_is_off, name)
            )
            if ability and not known.asks_type and (not takes_amount(known) or known.default_amount):
                yield guess
            elif ability and not known.asks_type and replay.mismatches.get(hp, 0) > 0:
                yield guess._replace(sized_by=hp, chance=self._amounts[events.Temp].chance)
            elif seen:
                yield guess._replace(make=partial(_repeated, seen[-1]))
            elif known.max_bonus and known.default_amount.isdecimal():
                yield guess._replace(sized_by=gap, chance=partial(_in_steps_of, int(known.default_amount)))
            elif known.beats_massive_damage and self._has_fallen(replay):
                yield guess

    def _maker(self, name: str, known: KnownEffect) -> Callable[..., events.Event]:
        terms: dict[str, Any] = {
            key: value for key, value in asdict(known).items() if key in EffectTerms.__struct_fields__
        }
        if known.default_amount.isdecimal():
            terms |= {"amount": int(known.default_amount), "default_amount": ""}
        return partial(events.Effect, name=name, spends=_spends(name, known, self._catalogue), **terms)

    def _running(self, key: str) -> list[str]:
        """The effects that they have at any time in the window."""
        at_first = self._window.start.state.characters.get(key)
        begun = (e.name for _, e in self._window.facts if isinstance(e, events.Effect) and key in e.who)
        return list(dict.fromkeys([*(effect.name for effect in (at_first.effects if at_first else ())), *begun]))

    def _has_fallen(self, replay: CharacterReplay) -> bool:
        then = (replay.character_before(event) for _, event in replay.facts[-_RECENT_FACTS:])
        return any(character and not character.hp for character in then)


def _spends(name: str, known: KnownEffect, catalogue: dict[str, KnownEffect]) -> tuple[str, ...]:
    spent = known.spends or name
    return tuple(filter(None, [spent, catalogue.get(spent, known).russian]))


def _bears_on(known: KnownEffect, gap: ClaimedValue, ability: str | None) -> bool:
    if gap.value == "uses":
        return ability == gap.name
    return gap.value == "hp" or bool({"max_hp": known.max_bonus, "temp_hp": known.temp_hp}.get(gap.value))


def _repeated(seen: events.Effect, **common: Any) -> events.Event:
    return replace(seen, **{**common, "dice": "", "rolls": "", "note": ""})


def _in_steps_of(step: int, amount: int) -> float:
    return 0 if amount % step else step / amount


def _is_on(name: str, character: Character) -> bool:
    return any(effect.name == name for effect in character.effects)


def _is_off(name: str, character: Character) -> bool:
    return not _is_on(name, character)
