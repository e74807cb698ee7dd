"""What may follow a name in a short line, other than an amount: an effect, its end, a spell or an ability."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from cli.parsing.command_lookup import command_name
from cli.parsing.shorthand_actions import NameFinder, action_of, cast_of_known, cast_with_slot, use_that_heals
from cli.parsing.shorthand_hits import match_amount
from ledger.name_matching import caseless, nearest, plain_name
from projections.engine.classes import pool_names
from projections.engine.damage_types import SPELLINGS
from projections.engine.effect_catalogue import catalogue, effect_spellings
from projections.engine.recovery_features import recovery_feature
from projections.engine.resource_names import ability_spellings, named_by, slot_named
from projections.queries.status import CharacterStatus, Status
from projections.requests.afflictions import AFFLICTION_WORDS

END_WORDS = ("end", "конец", "закончить")

_AFFLICTIONS = set(AFFLICTION_WORDS.values())
_SHORTEST_PREFIX = 3
# No feature of a class has this many separate uses.
_SMALLEST_POOL = 10
_POOL_WORDS = ("points", "pool", "charges", "очки", "единицы", "заряды")


def feature_commands(
    who: str,
    characters: list[CharacterStatus],
    words: list[str],
    status: Status,
    find_names: NameFinder,
    *,
    exactly: bool,
) -> list[list[str]]:
    """Each full command that these words may stand for. With `exactly`, the start of a name is not enough."""
    if caseless(words[0]) in END_WORDS:
        return [["end", who, *words[1:]]]
    regains = words[0].startswith("+")
    words = [words[0].removeprefix("+"), *words[1:]]
    with_slot = [] if regains or exactly or len(characters) > 1 else cast_with_slot(who, words, find_names)
    if slot := slot_named(words[0]):
        return [with_slot or ["regain" if regains else "use", who, slot, *words[1:]]]
    phrase = list(takewhile(lambda word: word and not word.startswith("-") and not match_amount(word), words))
    if exactly and len(" ".join(phrase)) < _SHORTEST_PREFIX:
        return []
    owned = dict.fromkeys(name for character in characters for name in character.abilities)
    abilities = ability_spellings(owned, russian=not words[0].isascii())
    effects = {} if regains else _effect_words(status, owned)
    line = _Line(who, characters, status, find_names)
    for count in range(len(phrase), 0, -1):
        found = dict.fromkeys(_named(" ".join(phrase[:count]), abilities, effects, exactly=exactly))
        has_other_words = action_of(words[count:], find_names).others
        # `fire ball` is no fire shield: the start of a name must not be followed by words of another.
        is_only_start = plain_name(" ".join(phrase[:count])) not in map(plain_name, effects)
        is_other_spell = is_only_start and all(kind == "effect" and name not in _AFFLICTIONS for kind, name in found)
        if found and not (has_other_words and (with_slot or (is_other_spell and count < len(phrase)))):
            after = words[count:]
            return [each for kind, name in found for each in line.readings("regain" if regains else kind, name, after)]
    if with_slot:
        return [with_slot]
    typed = " ".join(phrase)
    if exactly or not typed or nearest(phrase[0], status.characters):
        return []
    # The command says what the ledger does not know, and what is close.
    near = nearest(typed, effects | abilities)
    if regains or (near and near[0] not in effects):
        return [["regain" if regains else "use", who, typed, *words[len(phrase) :]]]
    return [["effect", who, typed, *words[len(phrase) :]]] if typed[0].isalpha() and typed not in SPELLINGS else []


def _effect_words(status: Status, owned: Iterable[str]) -> dict[str, str]:
    """Each word for what can be put on someone. A feature of theirs that gives back slots is used instead."""
    known, theirs = catalogue(status.info.rules), set(map(plain_name, owned))
    spelled = effect_spellings(status.info.rules)
    used = {name for word, name in spelled.items() if known[name].restores_up_to and plain_name(word) in theirs}
    return AFFLICTION_WORDS | {word: name for word, name in spelled.items() if name not in used}


class _Line(NamedTuple):
    """A short line's names, with what is needed to read the words after its effect or ability."""

    who: str
    characters: list[CharacterStatus]
    status: Status
    find_names: NameFinder

    def readings(self, command: str, name: str, after: list[str]) -> list[list[str]]:
        rules, action = self.status.info.rules, action_of(after, self.find_names)
        if command == "use":
            if action.amounts and recovery_feature(rules, name):
                return [["use", self.who, name, "--regains", ",".join(action.amounts), *action.options]]
            return [use_that_heals(self.who, name, action) or ["use", self.who, name, *after]]
        known = catalogue(rules).get(name) if command == "effect" else None
        if known and len(self.characters) == 1 and (cast := cast_of_known(self.characters[0], name, known, action)):
            # `m heal b 12` may well be the command of that name, and not the spell.
            is_command = action.amounts and not action.slots and command_name(name)
            return [[name, ",".join(action.targets) or self.who, *action.amounts], cast] if is_command else [cast]
        if known and after and caseless(after[0]) in SPELLINGS:
            after = ["--resist", *after]
        elif command == "effect" and not known and (free := after[: len(after) - len(action.options)]):
            after = [" ".join(free), *action.options]
        return [[command, self.who, name, *after]]


def is_spent_singly(name: str, characters: list[CharacterStatus]) -> bool:
    """Whether an ability is used one use at a time. False for a pool of points, a slot, and what nobody here has."""
    uses = [character.abilities[name].uses for character in characters if name in character.abilities]
    if not uses or max(uses) >= _SMALLEST_POOL or slot_named(name):
        return False
    plain = plain_name(name)
    return set(plain.split()).isdisjoint(_POOL_WORDS) and plain not in map(plain_name, pool_names())


def _named(
    typed: str, abilities: dict[str, str], effects: dict[str, str], *, exactly: bool
) -> Iterator[tuple[str, str]]:
    """(command, name) for each ability or effect that fits.

    A whole name comes before the start of one, and their own abilities before the catalogue.
    """
    known = {plain_name(word): name for word, name in effects.items()}
    owned = {plain_name(word): name for word, name in abilities.items()}
    wanted = plain_name(typed)
    may_start = not exactly and len(wanted) >= _SHORTEST_PREFIX
    if wanted in known:
        yield "effect", known[wanted]
    elif theirs := named_by(wanted, owned) if may_start or wanted in owned else []:
        # The effect of that name spends the use itself.
        yield from (("effect", known[plain_name(n)]) if plain_name(n) in known else ("use", n) for n in theirs)
    elif may_start:
        yield from (("effect", name) for name in named_by(wanted, known))
