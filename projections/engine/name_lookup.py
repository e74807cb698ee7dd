"""Finds the characters and groups that typed names stand for, and the time of each group of a split party."""

from collections.abc import Iterator
from itertools import chain, count

from ledger.errors import BadInput
from ledger.name_matching import caseless, names_matching, nearest, shortened, without_small_words
from projections.engine.state import Character, State

Who = str | tuple[str, ...]
"""A name, the start of one, a comma list, a group or `party`; or several of those."""

PARTY = "party"
PARTY_WORDS = frozenset({PARTY, "all", "everyone", "все", "всем", "всех", "отряд", "партия"})
# While the party is split: those in no group with a name.
OTHERS = "others"
OTHERS_WORDS = (OTHERS, "остальные", "остальным", "остальных")


def keys_named(who: Who, state: State, *, with_companions: bool = True) -> tuple[str, ...] | None:
    """The characters' keys. None stands for the party, which depends on the moment.

    `with_companions` is about the word for the others: a companion who is named, or in a named group, always counts.
    """
    if isinstance(who, str):
        known = state.characters.get(who)
        if known is not None and known.name == who:
            return (who,)
        who = (who,)
    if len(who) == 1 and caseless(who[0]) in PARTY_WORDS:
        return None
    keys = {name: key for key, name in distinct_names(state).items()}
    names = [name for listed in without_small_words(who, keys) for name in _split(listed, keys)] or [""]
    return tuple(
        dict.fromkeys(
            key
            for name in names
            for key in _group_named(name, keys, state, with_companions) or [_key_named(name, keys)]
        )
    )


def distinct_names(state: State) -> dict[str, str]:
    """Each character's name, by key. Should two have one name, the one who did not join under it gets a number."""
    names = {key: each.name for key, each in state.characters.items()}
    taken: set[str] = set()
    for key in sorted(names, key=lambda key: names[key] != key):
        spellings = chain([names[key]], (numbered(names[key], number) for number in count(2)))
        names[key] = next(name for name in spellings if caseless(name) not in taken)
        taken.add(caseless(names[key]))
    return names


def numbered(name: str, number: int) -> str:
    return f"{name} ({number})"


def one_character(who: Who, state: State) -> Character:
    keys = keys_named(who, state)
    if keys is None or len(keys) != 1:
        raise BadInput("one_character", "This is for one character at a time. Give one name.")
    return state.characters[keys[0]]


def party_of(state: State) -> tuple[str, ...]:
    """The keys of those who are present and alive, companions included."""
    return tuple([key for key, each in state.characters.items() if each.life != "dead" and each.left_at is None])


def groups_of(state: State) -> dict[str, list[Character]]:
    """The members of each group of a split party. The one with no name is under the empty one."""
    groups: dict[str, list[Character]] = {}
    for character in state.characters.values() if state.split_at is not None else ():
        if character.left_at is None:
            groups.setdefault(character.group, []).append(character)
    return groups


def own_time(keys: tuple[str, ...], state: State, now: int) -> int:
    """The time of the group that they are all in, if the party is split and there is one; or else `now`.

    Someone who is away still belongs to their group, and a newcomer to the one with no name.
    """
    if state.split_at is None:
        return now
    named = [state.characters[key] for key in keys if key in state.characters]
    groups = {each.group for each in named} | ({""} if len(named) < len(keys) else set())
    members = groups_of(state).get(groups.pop()) if len(groups) == 1 else None
    return max(state.split_at, *(each.busy_until for each in (*members, *named))) if members else now


def time_of(key: str, state: State, now: int) -> int:
    """How far one character has got by `now`. The last of a group to leave stays at the time when they left."""
    if state.split_at is None:
        return now
    character = state.characters[key]
    if character.group and character.group not in groups_of(state):
        return min(character.busy_until, now)
    return min(own_time((key,), state, now), now)


def _group_named(typed: str, keys: dict[str, str], state: State, with_companions: bool) -> tuple[str, ...]:
    """The members of the group that this names, if any.

    The start of a character's name goes before the start of a group's, so a split spoils no short form.
    """
    if state.split_at is None or caseless(typed) in map(caseless, keys):
        return ()
    groups = groups_of(state)
    spellings = {word: name for name in groups for word in ([name] if name else OTHERS_WORDS)}
    found = names_matching(typed, spellings)
    if len(found) != 1 or (names_matching(typed, keys) and caseless(typed) not in map(caseless, spellings)):
        return ()
    members = groups[found[0]]
    meant = [each for each in members if each.takes_part and (with_companions or each.group or not each.companion)]
    return tuple(member.key for member in meant or members)


def _split(listed: str, keys: dict[str, str]) -> Iterator[str]:
    """The names in a comma list. A comma belongs to a name where the words round it spell one that holds it."""
    pieces = listed.split(",")
    with_commas = {_pieces(name): name for name in keys if "," in name}
    longest = max(map(len, with_commas), default=1)
    while pieces:
        runs = ((count, with_commas.get(_pieces(",".join(pieces[:count])))) for count in range(longest, 1, -1))
        count, name = next(((count, name) for count, name in runs if name), (1, pieces[0]))
        del pieces[:count]
        if name.strip():
            yield name


def _pieces(name: str) -> tuple[str, ...]:
    return tuple(map(caseless, name.split(",")))


def _key_named(typed: str, keys: dict[str, str]) -> str:
    found = names_matching(typed, keys)
    if len(found) == 1:
        return found[0]
    if found:
        raise BadInput(
            "ambiguous_name",
            '"{typed}" could be {choices}. Type more of the name.',
            typed=shortened(typed),
            choices=", ".join(name for name, key in keys.items() if key in found),
        )
    if not keys:
        raise BadInput(
            "nobody_joined", 'Nobody is called "{typed}": no character has joined yet.', typed=shortened(typed)
        )
    raise BadInput(
        "unknown_name",
        'Nobody is called "{typed}". Did you mean {choices}?',
        typed=shortened(typed.strip()),
        choices=", ".join(nearest(typed, keys) or list(keys)[:10]),
    )
