"""The request that a row of a log stands for."""

import re
from typing import Any

from msgspec.structs import replace

from ledger.clock import duration_text, parse_duration
from ledger.errors import BadInput
from ledger.name_matching import caseless, choose, nearest, shortened
from ledger.number_parsing import whole
from projections import requests
from projections.command_fields import DECLARED, DeclaredCommand, Field, fields_of
from projections.command_syntax.options import flag_of, read_options
from projections.command_syntax.positional_arguments import arguments_of, words_by_argument
from projections.command_syntax.request_lookup import names_of, requests_by_name, split_name
from projections.command_syntax.tokenizer import split_typed_line
from projections.engine.name_lookup import PARTY
from projections.engine.rules.model import RuleSet
from projections.imports.spreadsheet.columns import YES_OR_NO, may_be_a_row, plain_words
from projections.requests.afflictions import AFFLICTION_WORDS
from projections.requests.places import split_watches

_OTHER_NAMES = {
    "damage": "hit, dmg, damaged, повреждение, повреждения, удар",
    "heal": "healing, healed, potion, исцеление, зелье",
    "temp": "temp hp, temporary hp, thp, временные хиты, временные оз",
    "spend": "hit die, hit dice, hd, spend hit die, spend hit dice, кость хитов, кости хитов, кх",
    "meal": "food, eat, breakfast, lunch, dinner, supper, прием пищи, завтрак, обед, ужин",
    "awake": "sleep gap, no sleep, без сна",
    "exert": "march, travel, марш, переход",
    "wait": "ожидание",
    "deathsave": "death save, спасбросок от смерти",
    "save": "saving throw",
    "stabilize": "stabilise",
    "rest short": "sr",
    "rest long": "lr, night, ночевка, ночлег",
}
_PHRASES = {phrase: name.split() for name, phrases in _OTHER_NAMES.items() for phrase in phrases.split(", ")}
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,](?:00?|0{4,}))?(?:\s*(?:hp|оз|хп))?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,9})?E\+0\d")
_COUNT_OF_DICE = re.compile(r"(\d\d?|[^\W\d]+) ?(?:(?:hit )?dice|hd|[dк]\d+|кх|кост(?:и|ей)(?: хитов)?)")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "две": 2, "три": 3, "четыре": 4, "пять": 5}
_BETWEEN_NAMES = re.compile(r"\s*[;+&/\n]\s*|\s+(?:and|и)\s+")


def request_of_row(
    what: str, who: str, amount: str, others: tuple[tuple[str, str], ...], rules: RuleSet, names: frozenset[str]
) -> requests.Request:
    """The request that a row's cells stand for.

    `names` are the folded names in the campaign. Its note holds the cells that its command has no option for.
    """
    found = split_name(_command_words(what, rules), requests_by_name())
    if not (found and may_be_a_row(found[0])):
        raise BadInput(
            "not_in_a_log", '"{typed}" cannot be a row of a log. Remove the row, and type it.', typed=shortened(what)
        )
    kind, typed = found
    fields, remarks = fields_of(kind), []
    given, unnamed = _typed_options(kind, list(typed))
    if kind is requests.Join:
        given["name"] = who
    elif "who" in fields and who:
        given["who"] = _listed(who, names)
    elif "who" in fields and fields["who"].required:
        raise BadInput("no_who", "It does not say who. Give a name, or party.")
    elif who:
        remarks.append(who)
    for column, text in [("amount", amount), *others] if amount else others:
        field = _field_for_amount(kind) if column == "amount" else fields.get(column)
        if column == "options" or (text.startswith("--") and kind is not requests.Note):
            options, words = _typed_options(kind, split_typed_line(text))
            unnamed += words
        elif field:
            options = {field.name: _cell_value(field, text, given.get("who", PARTY), names)}
        elif column == "amount":
            options = {}
            unnamed += _amounts(kind, text)
        else:
            options = {}
            remarks += [] if YES_OR_NO.get(caseless(text)) == "no" else [f"{column}: {text}"]
        for name, value in options.items():
            if value is not None and given.setdefault(name, value) != value:
                raise BadInput("repeated_option", "{option} is given twice. Give it once.", option=fields[name].called)
    request = kind(**_with_unnamed(kind, given, unnamed))
    assert isinstance(request, requests.Request)
    if request.is_placed or request.at is not None or getattr(request, "rest", None):
        raise BadInput("placed_row", "A row takes its place from its time. Remove the option that places it.")
    request.note = "; ".join(filter(None, [request.note, *remarks]))
    return request


def with_dice_counted(request: requests.Request, note: str) -> requests.Request:
    """Splits a total into single hit dice, where the note says how many were rolled.

    Beside a note such as "two dice", one number is the sum of their rolls.
    """
    if not (note and isinstance(request, requests.Spend) and len(request.dice) == 1):
        return request
    total, found = str(request.dice[0]), _COUNT_OF_DICE.fullmatch(caseless(note))
    count = (_COUNTS.get(found[1]) or (found[1].isdecimal() and int(found[1]))) if found else 0
    if not (count and total.isdecimal()):
        return request
    each, spare = divmod(whole(total), count)
    return replace(request, dice=tuple(each + (index < spare) for index in range(count)))


def _typed_options(kind: type[DeclaredCommand], words: list[str]) -> tuple[dict[str, Any], list[str]]:
    given, unnamed = read_options(words, kind)
    given.pop("help", None)
    return given, unnamed


def _with_unnamed(kind: type[DeclaredCommand], given: dict[str, Any], values: list[str]) -> dict[str, Any]:
    """Values that no column names go, in order, to the arguments that are still open."""
    for field, own in words_by_argument(kind, values, given):
        if field.kind in ("words", "values"):
            given[field.name] = tuple(own)
        else:
            given[field.name] = ("," if field.kind == "characters" else " ").join(own)
    for name, field in fields_of(kind).items():
        if field.required and name not in given:
            raise BadInput("bad_usage", "{option} is missing.", option=flag_of(field))
    return given


def _command_words(what: str, rules: RuleSet) -> list[str]:
    phrase = plain_words(what)
    kinds = {plain_words(word): name for name, kind in rules.rests.items() for word in (name, *kind.aliases)}
    if (kind := re.sub(r"^(?:rest|отдых) | (?:rest|отдых)$", "", phrase)) in kinds:
        return ["rest", kinds[kind]]
    if phrase in _PHRASES:
        return _PHRASES[phrase]
    words = split_typed_line(what) or [""]
    if _starts_a_command(words[0]):
        return words
    if caseless(words[0]) in AFFLICTION_WORDS:
        return ["afflict", *words]
    known = [*_OTHER_NAMES, *_PHRASES, *(f"{kind} rest" for kind in rules.rests)]
    raise BadInput(
        "unknown_what",
        '"{typed}" is neither a command nor a kind of rest under these rules. Write it like: {choices}.',
        typed=shortened(what),
        choices=", ".join(
            nearest(what, known)
            or (["damage", "heal", "short rest"] if what.isascii() else ["урон", "лечение", "короткий отдых"])
        ),
    )


def _starts_a_command(word: str) -> bool:
    """Whether any command begins with this word, even one that cannot be a row."""
    if (caseless(word),) in requests_by_name():
        return True
    return any(name[0] == caseless(word) for kind in DECLARED.values() for name in names_of(kind))


def _field_for_amount(kind: type[DeclaredCommand]) -> Field | None:
    """The option that the Amount column fills, if any.

    A span's amount is its length, and a meal's its rations. Any other is an argument, as a wait's end is.
    """
    if kind in (requests.Wait, requests.Effect, requests.Cast, requests.Afflict):
        return None
    return fields_of(kind).get("food" if kind is requests.Meal else "duration")


def plain_number(cell: str) -> str:
    """A number without what a spreadsheet adds to it. Any other text stays as it is."""
    if number := _WHOLE_NUMBER.fullmatch(cell):
        return number[1]
    return f"{float(cell.replace(',', '.')):g}" if _SCIENTIFIC.fullmatch(cell) else cell


def _amounts(kind: type[DeclaredCommand], text: str) -> list[str]:
    if kind is requests.Note:
        return [text]
    if (number := plain_number(text)) != text:
        return [number]
    endless = arguments_of(kind)[1]
    if endless and endless.kind in ("words", "values"):
        return re.sub(r"\s*=\s*", "=", re.sub(r"[,;+]", " ", text)).split()
    return split_typed_line(text) if kind is requests.Use else [text]


def _listed(who: str, names: frozenset[str]) -> str:
    return who if caseless(who) in names else _BETWEEN_NAMES.sub(",", who)


def _cell_value(field: Field, text: str, who: str, names: frozenset[str]) -> object:
    """A cell's text as the value of a field; None for a cell that says no."""
    match field.kind:
        case "flag":
            return choose(text, YES_OR_NO) == "yes" or None
        case "switch":
            return choose(text, YES_OR_NO) == "yes"
        case "duration":
            # A cell shows 90 minutes as 1:30.
            return duration_text(parse_duration(re.sub(r"^(\d+):(\d\d)(?::00)?$", r"\1h\2m", text)))
        case "watches":
            return split_watches(text)
        case "characters":
            answer = YES_OR_NO.get(caseless(text))
            return who if answer == "yes" else None if answer else _listed(text, names)
    return text
