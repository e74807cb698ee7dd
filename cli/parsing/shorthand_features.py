"""What may follow a name in a short line, other than an amount: an effect, its end, a slot or an ability."""

from collections.abc import Iterator
from itertools import takewhile

from cli.parsing.shorthand_hits import match_amount
from ledger.name_matching import caseless, nearest
from projections.engine.classes import pool_names
from projections.engine.damage_types import SPELLINGS
from projections.engine.effect_catalogue import effect_spellings
from projections.engine.resource_names import ability_spellings, named_by, plain_name, slot_named
from projections.queries.status import CharacterStatus, Status

END_WORDS = ("end", "конец", "закончить")

_SHORTEST_PREFIX = 3
# No feature of a class has this many separate uses.
_SMALLEST_POOL = 10
_POOL_WORDS = ("points", "pool", "charges", "очки", "единицы", "заряды")


def feature_commands(
    who: str, characters: list[CharacterStatus], words: list[str], status: Status, *, exactly: bool
) -> list[list[str]]:
    """Each full command that these words may stand for. With `exactly`, the start of a name is not enough."""
    if caseless(words[0]) in END_WORDS:
        return [["end", who, *words[1:]]]
    regains = words[0].startswith("+")
    words = [words[0].removeprefix("+"), *words[1:]]
    if slot := slot_named(words[0]):
        return [["regain" if regains else "use", who, slot, *words[1:]]]
    phrase = list(takewhile(lambda word: word and not word.startswith("-") and not match_amount(word), words))
    if exactly and len(" ".join(phrase)) < _SHORTEST_PREFIX:
        return []
    owned = dict.fromkeys(name for character in characters for name in character.abilities)
    abilities = ability_spellings(owned, russian=not words[0].isascii())
    effects = {} if regains else effect_spellings(status.info.rules)
    for count in range(len(phrase), 0, -1):
        found = dict.fromkeys(_named(" ".join(phrase[:count]), abilities, effects, exactly=exactly))
        if found:
            return [_command("regain" if regains else command, who, name, words[count:]) for command, name in found]
    typed = " ".join(phrase)
    is_mistyped = not exactly and typed and not nearest(phrase[0], status.characters)
    if is_mistyped and (near := nearest(typed, effects | abilities)):
        ability_command = "regain" if regains else "use"
        command = "effect" if near[0] in effects else ability_command
        return [[command, who, typed, *words[len(phrase) :]]]
    return []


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


def _command(command: str, who: str, name: str, after: list[str]) -> list[str]:
    if command == "effect" and after and caseless(after[0]) in SPELLINGS:
        after = ["--resist", *after]
    return [command, who, name, *after]
