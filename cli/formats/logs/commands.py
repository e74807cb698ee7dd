"""The command that a row of a log stands for."""

import re

import click

from cli.commands.recording import RecordingCommand
from cli.formats.logs.columns import plain_words
from cli.lines import parse_words, split_line
from cli.parsing.catalogue import command_called, command_name
from cli.parsing.spelling import respelled
from ledger.clock import duration_text, parse_duration
from ledger.errors import BadInput
from ledger.text import caseless, choose, nearest, shortened
from projections import requests
from projections.engine.rules.model import RuleSet
from projections.requests.correcting import Correction
from projections.requests.health import AFFLICTION_WORDS

_OTHER_NAMES = {
    "damage": "hit, dmg, damaged, повреждение, повреждения, удар",
    "heal": "healing, healed, исцеление",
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
    "rest long": "lr",
}
_PHRASES = {phrase: name.split() for name, phrases in _OTHER_NAMES.items() for phrase in phrases.split(", ")}
_YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "1", "x", "+", "✓", "да", "истина", "х"), "yes"),
    **dict.fromkeys(("no", "n", "false", "0", "нет", "ложь"), "no"),
}
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]00?)?(?:\s*(?:hp|оз|хп))?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,9})?E\+0\d")
_BETWEEN_NAMES = re.compile(r"\s*[;+&/\n]\s*|\s+(?:and|и)\s+")


def request_of_row(
    what: str, who: str, amount: str, others: tuple[tuple[str, str], ...], rules: RuleSet, names: frozenset[str]
) -> requests.Request:
    """`names` are the folded names in the campaign. Its note holds the cells that its command has no option for."""
    name, *given = respelled(_command_words(what, rules))
    command = command_called(name)
    if not isinstance(command, RecordingCommand) or issubclass(command.request, Correction | requests.New):
        raise BadInput(
            "not_in_a_log", '"{typed}" cannot be a row of a log. Remove the row, and type it.', typed=shortened(what)
        )
    params = {param.name: param for param in command.params}
    first_option = next((index for index, word in enumerate(given) if word.startswith("--")), len(given))
    arguments, options, remarks = given[:first_option], given[first_option:], []
    if name == "join":
        arguments.insert(0, who)
    elif "who" in params and (who or params["who"].required):
        if not who:
            raise BadInput("no_who", "It does not say who. Give a name, or party.")
        listed = who if caseless(who) in names else _BETWEEN_NAMES.sub(",", who)
        arguments.insert(int(name in ("rest", "camp") and bool(arguments)), listed)
    elif who:
        remarks.append(who)
    for column, text in [("amount", amount), *others] if amount else others:
        param = params.get(_amount_goes_to(name) if column == "amount" else column)
        if column == "options" or text.startswith("--"):
            options += split_line(text)
        elif column == "amount" and param is None:
            arguments += _amounts(name, text)
        elif param is None:
            remarks += [] if _YES_OR_NO.get(caseless(text)) == "no" else [f"{column}: {text}"]
        elif isinstance(param, click.Argument):
            arguments.append(_duration(text))
        else:
            options += _option_words(param, text, who)
    request = parse_words([name, *options, "--", *arguments]).request
    if request.is_placed or getattr(request, "rest", None):
        raise BadInput("placed_row", "A row takes its place from its time. Remove the option that places it.")
    request.note = "; ".join(filter(None, [request.note, *remarks]))
    return request


def _command_words(what: str, rules: RuleSet) -> list[str]:
    phrase = plain_words(what)
    kinds = {plain_words(word): name for name, kind in rules.rests.items() for word in (name, *kind.aliases)}
    if (kind := re.sub(r"^(?:rest|отдых) | (?:rest|отдых)$", "", phrase)) in kinds:
        return ["rest", kinds[kind]]
    if phrase in _PHRASES:
        return _PHRASES[phrase]
    words = split_line(what) or [""]
    if name := command_name(words[0]):
        return [name, *words[1:]]
    if caseless(words[0]) in AFFLICTION_WORDS:
        return ["afflict", *words]
    known = [*_OTHER_NAMES, *_PHRASES, *(f"{kind} rest" for kind in rules.rests)]
    raise BadInput(
        "unknown_what",
        '"{typed}" is neither a command nor a kind of rest under these rules. Write it like: {choices}.',
        typed=shortened(what),
        choices=", ".join(nearest(what, known) or ["damage", "heal", "short rest"]),
    )


def _amount_goes_to(command: str) -> str:
    if command in ("rest", "camp", "wake", "sleep", "awake", "exert", "downtime"):
        return "duration"
    return "food" if command == "meal" else ""


def _amounts(command: str, text: str) -> list[str]:
    if whole := _WHOLE_NUMBER.fullmatch(text):
        return [whole[1]]
    if _SCIENTIFIC.fullmatch(text):
        return [f"{float(text.replace(',', '.')):g}"]
    if command in ("spend", "set", "claim"):
        return re.sub(r"\s*=\s*", "=", re.sub(r"[,;+]", " ", text)).split()
    return split_line(text) if command == "use" else [text]


def _duration(text: str) -> str:
    """In one spelling, so that a row is known again however it is written. A cell shows 90 minutes as 1:30."""
    return duration_text(parse_duration(re.sub(r"^(\d+):(\d\d)(?::00)?$", r"\1h\2m", text)))


def _option_words(param: click.Parameter, text: str, who: str) -> list[str]:
    option = param.opts[0]
    if getattr(param, "is_flag", False):
        return [option] if choose(text, _YES_OR_NO) == "yes" else []
    if param.name == "duration":
        return [option, _duration(text)]
    if param.name == "watch":
        return [f"{option}={watch.strip()}" for watch in re.split(r"[;,]\s*(?=\D)", text)]
    if getattr(param, "joiner", None) and (answer := _YES_OR_NO.get(caseless(text))):
        return [f"{option}={who or 'party'}"] if answer == "yes" else []
    return [f"{option}={text}"]
