"""Short lines in which one character acts, maybe on others: `m cure b 12`, `m fireball s3`, `p lay b 15`."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from cli.parsing.shorthand_hits import match_amount
from ledger.name_matching import caseless, plain_name
from projections.engine.classes import is_pool_of_healing
from projections.engine.damage_types import SPELLINGS
from projections.engine.effect_catalogue import is_only_cast
from projections.engine.resource_names import NO_SLOT, PACT, SLOTS, slot_named
from projections.engine.rules.model import KnownEffect
from projections.queries.status import CharacterStatus

# Gives the full names that a word stands for, with commas; or nothing, if it names nobody.
NameFinder = Callable[[str], str]

_ON_WORDS = ("on", "на")
_RITUAL_WORDS = ("ritual", "ритуал")


class Action(NamedTuple):
    """The words after a spell or an ability, sorted by what they are, in whatever order they were typed."""

    targets: list[str]
    amounts: list[str]
    slots: list[str]
    types: list[str]
    others: list[str]
    options: list[str]

    @property
    def on(self) -> list[str]:
        return ["--on", ",".join(self.targets)] if self.targets else []


def action_of(words: list[str], find_names: NameFinder) -> Action:
    free = list(takewhile(lambda word: not word.startswith("-"), words))
    action = Action([], [], [], [], [], words[len(free) :])
    for word in (word for word in free if caseless(word) not in _ON_WORDS):
        if slot := _slot(word):
            action.slots.append(slot)
        elif match_amount(word):
            action.amounts.append(word)
        elif caseless(word) in SPELLINGS:
            action.types.append(word)
        elif names := find_names(word):
            action.targets.append(names)
        else:
            action.others.append(word)
    return action


def cast_with_slot(who: str, words: list[str], find_names: NameFinder) -> list[str]:
    """The full command for any spell that is typed with its slot, before or after it. Empty for another line."""
    if len(words) > 1 and _slot(words[0]):
        free = len(list(takewhile(lambda word: not word.startswith("-"), words)))
        words = [*words[1:free], words[0], *words[free:]]
    if _slot(words[0]) or match_amount(words[0]) or not action_of(words, find_names).slots:
        return []
    # A type of damage may be part of the name, as in `wall of fire`.
    later = takewhile(lambda word: action_of([word], find_names).others or caseless(word) in SPELLINGS, words[1:])
    name = [words[0], *later]
    return _cast(who, " ".join(name), action_of(words[len(name) :], find_names))


def cast_of_known(caster: CharacterStatus, name: str, known: KnownEffect, action: Action) -> list[str]:
    """The full command if the line casts this spell. Empty if it only puts the effect on the one named.

    With nobody else named, it is cast only if it would do nothing as an effect, and they have slots.
    """
    has_slots = not caster.abilities.keys().isdisjoint((*SLOTS, PACT))
    is_free = not {plain_name(name), plain_name(known.russian)}.isdisjoint(map(plain_name, caster.abilities))
    if known.spell_level is None or not (
        action.targets or action.slots or (is_only_cast(known) and (has_slots or is_free))
    ):
        return []
    return _cast(caster.name, name, action._replace(slots=action.slots or [NO_SLOT] * is_free))


def use_that_heals(who: str, ability: str, action: Action) -> list[str]:
    """The full command for `e second wind +13` or `p lay b 15`. Empty if the words speak of no healing."""
    healing = [word.removeprefix("+") for word in action.amounts if word.startswith("+") or not word.isdecimal()]
    counts = [word for word in action.amounts if word.isdecimal()]
    if action.targets and not healing:
        healing, counts = counts[-1:], counts[:-1]
    if len(healing) != 1 or action.slots or action.types:
        return []
    if is_pool_of_healing(ability):
        counts = counts or healing
    return ["use", who, ability, *counts, *action.others, "--heals", *healing, *action.on, *action.options]


def _cast(who: str, name: str, action: Action) -> list[str]:
    slots = [word for slot in action.slots for word in ("--slot", slot)]
    types = ["--resist", ",".join(action.types)] if action.types else []
    return ["cast", who, name, *action.amounts, *action.others, *action.on, *slots, *types, *action.options]


def _slot(word: str) -> str:
    return NO_SLOT if caseless(word) in _RITUAL_WORDS else (slot_named(word) or "").removeprefix("slot")
