"""The short ways to type a command at the table, such as `b 14`, `g rage` and `sr`.

A command's full name always means that command. Any other word with an amount after it is somebody's name.
Whatever could be read in two ways is refused, with both readings.
"""

import re
from collections.abc import Iterable
from functools import partial
from itertools import takewhile

from cli.parsing.command_lookup import command_at, command_name, first_words
from cli.parsing.invocation import EVERYTHING_WORDS, HELP_WORDS, Help, Record, parse
from cli.parsing.shorthand_features import feature_commands, is_spent_singly
from cli.parsing.shorthand_hits import after_temp, match_amount, words_after_amount
from cli.parsing.shorthand_secrets import with_secret_option
from ledger.errors import BadInput
from ledger.name_matching import (
    BETWEEN_NAMES,
    caseless,
    matches,
    names_matching,
    nearest,
    shortened,
    without_small_words,
)
from projections.command_syntax.tokenizer import quoted, split_typed_line
from projections.command_syntax.unquoted_phrases import phrase_length
from projections.engine.name_lookup import OTHERS, OTHERS_WORDS, PARTY, PARTY_WORDS
from projections.queries.status import CharacterStatus, Status
from projections.requests.afflictions import AFFLICTION_WORDS

SHORT_FORMS = {
    **dict.fromkeys(("sr", "ко"), ("rest", "short")),
    **dict.fromkeys(("lr", "до"), ("rest", "long")),
    **dict.fromkeys(("hd", "кх"), ("spend",)),
    **dict.fromkeys(("ds", "сс"), ("deathsave",)),
    **dict.fromkeys(("st", "ст"), ("status",)),
    **dict.fromkeys(("u", "отм"), ("undo",)),
}

_COMMAND_OF_SIGN = {"": "damage", "-": "damage", "+": "heal", "t": "temp", "в": "temp", "=": "set"}
_SIGN_JOINED_TO_NAME = re.compile(r"([^-+=]+)([-+=].+)")
_DURATION = re.compile(r"(?:\d+[dhmдчм])+")
# `b 2 wounds` may be two of those, or damage.
_COUNTED_AFFLICTIONS = ("wound", "exhaustion")
_SHORTEST_COMMAND_PREFIX = 3
# The second word of what the program itself calls a command, as in `long rest` and `death save`.
_SECOND_WORDS = {"rest": ("rest", "отдых"), "deathsave": ("save",)}


def full_words(line: str, status: Status | None) -> list[str]:
    """The words of the command that a line typed at the prompt or on the page stands for."""
    words = split_typed_line(line)
    if not words or asks_for_guide(words):
        return words
    if caseless(words[0]) in HELP_WORDS:
        if caseless(words[1]) in EVERYTHING_WORDS:
            return words
        return [*(expanded(words[1:], status) if status else words[1:])[:2], "--help"]
    return expanded(with_secret_option(words), status) if status else words


def asks_for_guide(words: list[str]) -> bool:
    return len(words) == 1 and caseless(words[0]) in HELP_WORDS


def expanded(words: list[str], status: Status) -> list[str]:
    """The words of the full command. A line that is no terse form comes back as it is.

    Raises BadInput for one that could mean two things.
    """
    if not words or words[0].startswith("-"):
        return words
    if name := command_name(words[0]):
        _check_not_a_name(words, name, status)
        inner = 1 + phrase_length(words[1:], "entry") if name == "amend" else len(words)
        if inner < len(words) and command_name(words[inner]) != "amend" and not words[1].startswith("-"):
            retyped = expanded(words[inner:], status)
            if retyped[0] == "status" and not command_name(words[inner]):
                raise BadInput(
                    "amend_only_a_name",
                    "To give an entry to someone else, type all of it again after its number, such as: {name} 7.",
                    name=retyped[1],
                )
            return [*words[:inner], *retyped]
        return words
    for reading in (_feature_command, _change_of_hp, _shortened_command, _status_command):
        if full := reading(words, status):
            return full
    _check_none_named(words, status)
    return words


def _check_none_named(words: list[str], status: Status) -> None:
    """Raises BadInput for a line that starts with names, and goes on with something that is not understood."""
    named = len(list(takewhile(lambda word: _status_command([word], status), words)))
    if 0 < named < len(words):
        raise BadInput(
            "after_a_name",
            '"{typed}" is not understood after a name. Give damage (14), healing (+5), temporary HP (t5), '
            "an effect, an ability or a slot (s1).",
            typed=shortened(" ".join(words[named:])),
        )


def _check_not_a_name(words: list[str], command: str, status: Status) -> None:
    """Raises BadInput if a command may be a name: with a character called Show, `Show 14` may well be a hit."""
    if words[0] in status.characters and not words[0].islower() and len(words) > 1 and match_amount(words[1]):
        raise _two_meanings(words[0], [_change_of_hp(words, status), [command, *words[1:]]])


def _change_of_hp(words: list[str], status: Status) -> list[str]:
    """The full command for names and an amount, such as `b 14` or `b +5`. Empty for any other line."""
    if _is_always_a_command(words[0]) and not _characters(words[0], status):
        return []
    joined = _SIGN_JOINED_TO_NAME.fullmatch(words[0])
    if joined and match_amount(joined[2]) and not _characters(words[0], status):
        words = [joined[1], joined[2], *words[1:]]
    for index, word in enumerate(words[1:], 1):
        after = words[index + 1 :]
        if word in ("+", "-", "=") and after:
            word, after = word + after[0], after[1:]
        # The number in `guard 2 14` belongs to the name.
        if (amount := match_amount(word)) and not _characters(" ".join(words[: index + 1]), status):
            if index > 1 and _starts_with_command(words[:index], words[index:], status):
                return []
            command, who = _COMMAND_OF_SIGN[amount[1]], _who(_names_in(words[:index], status), status)
            value = f"hp={amount[2]}" if command == "set" else amount[2]
            if amount[1] not in ("-", "=") and (left := after_temp(after)) is not None:
                command, after = "temp", left
            if not amount[1] and len(after) == 1 and AFFLICTION_WORDS.get(caseless(after[0])) in _COUNTED_AFFLICTIONS:
                readings = [["afflict", who, after[0], value], [command, who, value, "--source", after[0]]]
                raise _two_meanings(f"{word} {after[0]}", readings)
            if command in ("damage", "heal"):
                after = words_after_amount(command, who, after, status)
            return [command, who, value, *after]
        if word.startswith("-"):
            break
    return []


def _starts_with_command(words: list[str], after: list[str], status: Status) -> bool:
    """Whether the first word is a shortened command: `hea b 5` heals Bran. With a Heather here, it is refused."""
    commands = _commands(words[0], status)
    if not (commands or _characters(words[0], status) or nearest(words[0], status.characters)):
        # `damge b 5` is told of the command that it is near.
        return bool(nearest(words[0], first_words())) and not _characters(" ".join(words), status)
    if not commands or _characters(" ".join(words), status):
        return False
    if _characters(words[0], status) and not _is_always_a_command(words[0]):
        hit = ["damage", _who(words, status), *after]
        raise _two_meanings(words[0], [hit, *([*command, *words[1:], *after] for command in commands)])
    return True


def _is_always_a_command(word: str) -> bool:
    """Whether a short form wins over a name. `sr` does, while `u` is too likely to be the start of one."""
    return len(word) > 1 and caseless(word) in SHORT_FORMS


def _feature_command(words: list[str], status: Status) -> list[str]:
    """The full command for names and then an effect or an ability: `g,k aid 10`, `g end rage`, `o s3`."""
    if _is_always_a_command(words[0]):
        return []
    words = [word for index, word in enumerate(words) if not _joins_names(words[index - 1 : index + 2], status)]
    may_be_command = bool(_commands(words[0], status))
    most_names = 1 if may_be_command else len(words) - 1
    for count in range(1, most_names + 1):
        who, after = _who(words[:count], status), words[count:]
        if not after or after[0].startswith("-") or not all(_characters(name, status) for name in who.split(",")):
            continue
        if match_amount(after[0]) or _characters(" ".join(words[: count + 1]), status):
            continue
        grouped = [key for group in status.groups if (group.name or OTHERS) in who.split(",") for key in group.who]
        named = [each for name, each in status.characters.items() if name in who.split(",") or each.key in grouped]
        is_name = bool(_characters(after[0], status))
        sure = is_name or may_be_command
        characters = named or list(status.characters.values())
        readings = feature_commands(who, characters, after, status, partial(_names, status), exactly=sure)
        if readings and is_name:
            readings += filter(None, [_change_of_hp(words, status) or _status_command(words, status)])
        if len(readings) > 1:
            raise _two_meanings(after[0], readings)
        if readings:
            _check_no_roll(readings[0], words, characters)
            return readings[0]
    return []


def _joins_names(three: list[str], status: Status) -> bool:
    """Whether the middle one of three words is an "and" between two names."""
    if len(three) != 3 or three[1] not in BETWEEN_NAMES or not all(_names(status, word) for word in three[::2]):
        return False
    return three[1] not in without_small_words(three, status.characters)


def _check_no_roll(full: list[str], words: list[str], characters: list[CharacterStatus]) -> None:
    """Raises BadInput if a count of uses may be a roll, as the 3 in `b second wind 3` may be what it heals."""
    amount = match_amount(full[3]) if full[0] == "use" and len(full) > 3 and "--heals" not in full else None
    if amount and amount[2].isdecimal() and amount[0] != "1" and is_spent_singly(full[2], characters):
        counted, used = [*full[:3], amount[2]], words[: len(words) - len(full[3:])]
        raise BadInput(
            "count_or_roll",
            "{number} may be a count of uses, or a roll. For a count: {counted}. For healing: {healed}.",
            number=shortened(amount[2]),
            counted=" ".join(map(quoted, counted)),
            healed=" ".join(map(quoted, [*used, f"+{amount[2]}"])),
        )


def _who(words: list[str], status: Status) -> str:
    """The full names, with commas. What fits nobody, or several, stays as typed for the command to explain."""
    phrase = " ".join(words)
    parts = [phrase] if _characters(phrase, status) else [part for word in words for part in word.split(",") if part]
    return ",".join(found[0] if len(found := _characters(part, status)) == 1 else part for part in parts)


def _names_in(words: list[str], status: Status) -> list[str]:
    return words if _characters(" ".join(words), status) else list(without_small_words(words, status.characters))


def _names(status: Status, word: str) -> str:
    """Like `_who`, for one word; or nothing, unless each part of it names someone."""
    return _who([word], status) if all(_characters(name, status) for name in word.split(",") if name) else ""


def _characters(typed: str, status: Status) -> list[str]:
    if caseless(typed) in PARTY_WORDS:
        return [PARTY]
    found = names_matching(typed, {name: name for name in status.characters})
    groups = {word: g.name or OTHERS for g in status.groups for word in ([g.name] if g.name else OTHERS_WORDS)}
    # The start of a character's name goes before the start of a group's.
    if not found or caseless(typed) in map(caseless, groups):
        return list(names_matching(typed, groups))
    # Someone who has left should not cost those at the table their initial.
    return [name for name in found if status.characters[name].present] or found


def _commands(typed: str, status: Status) -> list[tuple[str, ...]]:
    wanted = caseless(typed)
    if wanted in SHORT_FORMS:
        return [SHORT_FORMS[wanted]]
    for name, kind in status.info.rules.rests.items():
        if wanted in map(caseless, (name, *kind.aliases)):
            return [("rest", name)]
    if wanted.startswith("+") and _DURATION.fullmatch(wanted[1:]):
        return [("wait", wanted[1:])]
    if len(wanted) < _SHORTEST_COMMAND_PREFIX:
        return []
    spellings = {word: (name,) for word, name in first_words().items()}
    return list(matches(wanted, spellings))


def _shortened_command(words: list[str], status: Status) -> list[str]:
    first, after = words[0], words[1:]
    readings = [[*command, *_after_short_form(command, after)] for command in _commands(first, status)]
    if readings and not after and not _is_always_a_command(first):
        readings += [["status", name] for name in _characters(first, status)]
    if len(readings) > 1:
        raise _two_meanings(first, readings)
    return readings[0] if readings else []


def _after_short_form(command: tuple[str, ...], words: list[str]) -> list[str]:
    if words and caseless(words[0]) in _SECOND_WORDS.get(command[0], ()):
        words = words[1:]
    is_length = len(command) > 1 and command[0] == "rest" and words and _DURATION.fullmatch(caseless(words[0]))
    return ["--for", *words] if is_length else words


def _status_command(words: list[str], status: Status) -> list[str]:
    who = _who(words, status)
    return ["status", who] if who and all(_characters(name, status) for name in who.split(",")) else []


def _meaning(words: list[str]) -> object:
    """What a full command asks for, or its help if it is incomplete."""
    try:
        parsed = parse(words)
    except BadInput:
        return Help(command_at(words)[0])
    return parsed.request if isinstance(parsed, Record) else parsed


def _two_meanings(typed: str, readings: Iterable[list[str]]) -> BadInput:
    return BadInput(
        "two_meanings",
        '"{typed}" could mean more than one thing here. Type the one that you mean.',
        remedies=[_meaning(reading) for reading in readings],
        typed=shortened(typed),
    )
