"""The words that stand for characters and their values."""

from ledger.errors import BadInput
from ledger.text import caseless, matches, nearest, shortened
from projections.engine.state import Character, State

PARTY = "party"
PARTY_WORDS = frozenset({PARTY, "all", "everyone", "все", "всем", "всех", "отряд", "партия"})
VALUE_WORDS = {
    **dict.fromkeys(("hp", "оз", "хп", "хиты"), "hp"),
    **dict.fromkeys(("max_hp", "max", "макс", "максимум"), "max_hp"),
    **dict.fromkeys(("temp_hp", "temp", "врем", "временные"), "temp_hp"),
    **dict.fromkeys(("hd", "кх", "кости"), "hd"),
    **dict.fromkeys(("exhaustion", "истощение"), "exhaustion"),
    **dict.fromkeys(("wounds", "раны"), "wounds"),
}


def keys_named(who: str, state: State) -> tuple[str, ...] | None:
    """None stands for the party, which depends on the moment."""
    known = state.characters.get(who)
    if known is not None and known.name == who:
        return (who,)
    if who == PARTY or caseless(who) in PARTY_WORDS:
        return None
    keys = {character.name: key for key, character in state.characters.items()}
    if "," not in who or any(caseless(name) == caseless(who) for name in keys):
        return (_key_named(who, keys),)
    names = [name for name in who.split(",") if name.strip()] or [who]
    return tuple(dict.fromkeys(_key_named(name, keys) for name in names))


def one_character(who: str, state: State) -> Character:
    keys = keys_named(who, state)
    if keys is None or len(keys) != 1:
        raise BadInput("one_character", "This is for one character at a time. Give one name.")
    return state.characters[keys[0]]


def party_of(state: State) -> tuple[str, ...]:
    return tuple([key for key, character in state.characters.items() if character.takes_part])


def _key_named(typed: str, keys: dict[str, str]) -> str:
    found = matches(typed, keys)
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
            "nobody_joined",
            'Nobody is called "{typed}": no character has joined yet.',
            remedies=["join NAME --hd 5d8 --con 14 --hp 38"],
            typed=shortened(typed),
        )
    raise BadInput(
        "unknown_name",
        'Nobody is called "{typed}". Did you mean {choices}?',
        typed=shortened(typed.strip()),
        choices=", ".join(nearest(typed, keys) or list(keys)[:10]),
    )
