"""What may follow the amount in a short line: `g 9 slashing 7 poison`, `g 11 piercing troll`, `g +7 potion`."""

import re
from itertools import takewhile

from cli.parsing.command_lookup import command_at
from cli.parsing.invocation import RecordOptions
from ledger.dice import normalised
from ledger.errors import BadInput
from ledger.name_matching import caseless, names_matching, shortened
from projections.command_syntax.options import flags_of, shape_of, with_whole_times
from projections.engine.damage_types import FILLERS, SPELLINGS, check_no_slip, option_named, standard_type
from projections.queries.status import Status

CRIT_WORDS = ("crit", "крит")

_TEMP_WORDS = ("temp", "temporary", "thp", "врем", "временные", "временных")
_UNITS = ("hp", "оз", "хп")
_UNIT = re.compile(rf"(?<=\d)(?:{'|'.join(_UNITS)})$", re.IGNORECASE)
_AMOUNT = re.compile(r"([-+=tв]?)((?:\d+|\d*d\d[\da-z]*)(?:[-+*/][\da-z]+)*)")


def match_amount(word: str) -> re.Match[str] | None:
    """Matches an amount such as `14`, `+2d4` or `t5`. Its groups are the sign, and the number or dice."""
    return _AMOUNT.fullmatch(normalised(_UNIT.sub("", word)).replace("−", "-"))


def after_temp(words: list[str]) -> list[str] | None:
    """What is left of the words after an amount, if they say that it is of temporary HP."""
    said = [word for word in words[:3] if caseless(word) in (*_TEMP_WORDS, *_UNITS)]
    is_temp = said == words[: len(said)] and any(caseless(word) in _TEMP_WORDS for word in said)
    return words[len(said) :] if is_temp else None


def words_after_amount(command: str, who: str, words: list[str], status: Status) -> list[str]:
    """The words of the full command for those after the amount of a hit or of healing."""
    free, options, given = _split_off_options(command, words[1:] if words and caseless(words[0]) in _UNITS else words)
    if command == "damage":
        free = _without_fillers(free)
    # Types and further amounts by turns, as the full command takes them.
    parts: list[str] = []
    source: list[str] = []
    while free:
        kind = _type_at(free, status) if command == "damage" else []
        word, *later = free
        wants_type = len(parts) % 2 == 0
        option = option_named(word)
        if option == "secret" or (option and command == "damage"):
            flag, later = _option(word, who, later, status)
            options = [*flag, *options]
        elif kind and wants_type:
            parts.append(caseless(" ".join(kind)))
            later = free[len(kind) :]
        elif (amount := match_amount(word)) and not wants_type and _type_at(later, status):
            parts.append(amount[0])
        elif _is_stray(word, later, status, is_type=bool(kind), goes_on=bool(source)):
            raise BadInput(
                "stray_word",
                '"{typed}" is not understood after the amount. Give a type after each amount, and each hit a line.',
                typed=shortened(word),
            )
        else:
            source.append(word)
        free = later
    source = [*given, *source]
    types = ["--type", *parts] if len(parts) == 1 else parts
    return [*types, *(["--source", " ".join(source)] if source else []), *options]


def _option(word: str, who: str, later: list[str], status: Status) -> tuple[list[str], list[str]]:
    """The option that a bare word stands for, and the words that are left. `half` may say for whom."""
    option, names = option_named(word), {name: name for name in status.characters}
    halved = [] if option != "half" else list(takewhile(lambda each: _are_names(each, names), later))
    later = later[len(halved) :]
    if option != "crit" and not halved and later and not option_named(later[0]) and not _type_at(later, status):
        raise BadInput(
            "option_or_source",
            '"{typed}" may be a source, or an option. Put the option last, or the source after {field.source}.',
            typed=shortened(f"{word} {later[0]}"),
        )
    values = [",".join(halved) or who] if option == "half" else []
    return [f"--{option}", *values], later


def _are_names(word: str, names: dict[str, str]) -> bool:
    return not standard_type(word) and all(names_matching(part, names) for part in word.split(",") if part)


def _split_off_options(command: str, words: list[str]) -> tuple[list[str], list[str], list[str]]:
    """The free words; the options with their values; and the source, if an option gives it and free words may go on.

    From an unknown option on, all is left for the full command to read.
    """
    flags = flags_of(command_at([command])[0], RecordOptions)
    free: list[str] = []
    options: list[str] = []
    source: list[str] = []
    waiting = with_whole_times(words, flags)
    while waiting:
        flag, equals, _value = waiting[0].partition("=")
        if not flag.startswith("-"):
            free.append(waiting.pop(0))
            continue
        field = flags.get(flag)
        count = len(waiting)
        if field is not None:
            count = 2 if shape_of(field) and not equals else 1
        own, waiting = waiting[:count], waiting[count:]
        if field and field.name == "source" and len(own) == 2 and waiting and not waiting[0].startswith("-"):
            source.append(own[1])
        else:
            options += own
    return free, options, source


def _without_fillers(words: list[str]) -> list[str]:
    """Drops filler words beside a standard type of damage. Elsewhere they may be part of a source."""
    kept: list[str] = []
    for index, word in enumerate(words):
        following = next((each for each in words[index:] if caseless(each) not in FILLERS), "")
        if caseless(word) not in FILLERS or SPELLINGS.keys().isdisjoint(map(caseless, [*kept[-1:], following])):
            kept.append(word)
    return kept


def _type_at(words: list[str], status: Status) -> list[str]:
    """The first of these words, if they name a type of damage. Raises BadInput for a near miss of one."""
    for own in sorted(status.own_types, key=len, reverse=True):
        if caseless(" ".join(start := words[: len(own.split())])) == own:
            return start
    if not words or match_amount(words[0]) or option_named(words[0]):
        return []
    if standard_type(words[0]):
        return words[:1]
    check_no_slip(words[0], status.own_types)
    return []


def _is_stray(word: str, later: list[str], status: Status, *, is_type: bool, goes_on: bool) -> bool:
    """Whether a word would be lost in a source: a second amount, a second type, or a second character's hit."""
    if match_amount(word):
        return not (goes_on and word.isdecimal() and not later)
    if is_type:
        return not goes_on and not (later and not match_amount(later[0]) and caseless(later[0]) not in SPELLINGS)
    if len(listed := re.split("[,;/+&]", caseless(word))) > 1 and not SPELLINGS.keys().isdisjoint(listed):
        return True
    is_name = bool(names_matching(word, {name: name for name in status.characters}))
    return not goes_on and (len(word) == 1 or (is_name and bool(later and match_amount(later[0]))))
