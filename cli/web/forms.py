"""A form for each recording command, made from the command's own parameters, and read back through them."""

from collections.abc import Iterator
from typing import Literal

import click
from msgspec import Struct
from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from cli.commands.parameters import NamesOption, Words
from cli.commands.recording import PLACING, RecordingCommand
from cli.language import _
from cli.lines import command_line, parse_words
from cli.parsing.catalogue import summary_of
from cli.presentation.words.units import AFFLICTION_NAMES, duration, rest_name
from cli.web.labels import HINTS, LABELS, TITLES
from cli.web.recording import recording_command
from ledger.errors import BadInput
from ledger.numbers import entry_number
from projections import requests
from projections.engine.names import PARTY
from projections.queries.status import Status

Values = MultiDict[str, str]

_WATCH = "watch:"
_SELDOM_USED = {"note", "secret", "force", "rest", "needs_no", "die_bonus", "resist", "immune", "vulnerable"}


class Field(Struct):
    """`chosen` holds what is typed or ticked. For `each`, a choice is the name of an input and its label."""

    name: str
    label: str
    hint: str
    control: Literal["text", "flag", "one", "several", "each"]
    required: bool
    seldom_used: bool
    chosen: list[str]
    choices: dict[str, str] = {}


class Form(Struct):
    """`party` are the names that mean the party if just those are ticked."""

    command: str
    title: str
    about: str
    fields: list[Field]
    party: list[str]
    amends: int | None
    always_previewed: bool


def form_for(name: str, status: Status, values: Values) -> Form:
    command = _command_with_form(name)
    amends = entry_number(values["amend"]) if "amend" in values else None
    # An amendment names its characters, since the party of that day may not be today's.
    party = [] if amends else [c.name for c in status.characters.values() if c.present and c.life != "dead"]
    fields = [_field(command, param, status, values) for param in _parameters(command)]
    for field in fields:
        if field.name == "who" and not field.chosen and not _parameter(command, "who").required:
            field.chosen = party
    title = _("Amend #{entry}").format(entry=amends) if amends else _(TITLES[name])
    about = summary_of(command)
    return Form(name, title, about, fields, party, amends, bool(amends) or name in ("move", "undo"))


def request_from(values: Values) -> requests.Request:
    name = values.get("command", "")
    options: list[str] = []
    arguments: list[str] = []
    for param in _parameters(_command_with_form(name)):
        given = _given(param, values)
        if not given and (param.required or param.name == "who"):
            raise BadInput("empty_field", 'Nothing is given for "{field}". Fill it in.', field=_label(param))
        if isinstance(param, click.Argument):
            arguments += given
        else:
            options += _option_words(param, given)
    request = parse_words([name, *options, "--", *arguments]).request
    if "amend" in values:
        request = requests.Amend(values["amend"], request)
    return replace(request, typed=command_line(request))


def values_of(request: requests.Request, status: Status) -> Values:
    """What a form must hold in order to give this request."""
    values = Values()
    for param in _parameters(_command_with_form(request.command)):
        name = param.name or ""
        value = getattr(request, name, None)
        if name == "watch":
            for who, _equals, length in (watch.rpartition("=") for watch in value or ()):
                values[_WATCH + who] = length
        elif isinstance(value, bool):
            if value or param.secondary_opts:
                values[name] = "yes" if value else "no"
        elif isinstance(value, str) and _names_characters(param):
            values.setlist(name, [value] if value in status.characters else value.split(","))
        elif value is not None:
            values[name] = " ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return values


def _command_with_form(name: str) -> RecordingCommand:
    if name not in TITLES:
        raise BadInput("no_form", "That command has no form. Type it on the command line.")
    return recording_command(name)


def _parameters(command: RecordingCommand) -> Iterator[click.Parameter]:
    return (param for param in command.params if param.name in LABELS)


def _parameter(command: RecordingCommand, name: str) -> click.Parameter:
    return next(param for param in command.params if param.name == name)


def _label(param: click.Parameter) -> str:
    return _(LABELS[param.name or ""])


def _names_characters(param: click.Parameter) -> bool:
    return param.name == "who" or isinstance(param, NamesOption)


def _field(command: RecordingCommand, param: click.Parameter, status: Status, values: Values) -> Field:
    name = param.name or ""
    own_help = None if name == "watch" else getattr(param, "help", None)
    hint = _(text) if (text := own_help or HINTS.get(name)) else ""
    seldom_used = name in _SELDOM_USED or (param in PLACING and command.name != "move")
    field = Field(name, _label(param), hint, "text", param.required, seldom_used, values.getlist(name))
    rests = status.info.rules.rests
    if _names_characters(param):
        field.control = "several" if isinstance(param, Words | NamesOption) else "one"
        field.choices = {each: each for each in status.characters}
    elif name == "watch":
        field.control, field.choices = "each", {_WATCH + each: each for each in status.characters}
        field.chosen = [values.get(key, "") for key in field.choices]
    elif name == "kind" and issubclass(command.request, requests.Rest):
        field.control = "one"
        field.choices = {key: f"{rest_name(key)}, {duration(kind.minutes)}" for key, kind in rests.items()}
    elif name == "kind":
        field.control, field.choices = "one", {kind: _(label) for kind, label in AFFLICTION_NAMES.items()}
    elif name == "per":
        field.control, field.choices = "one", {kind: rest_name(kind) for kind in ("short", "long")}
    elif param.secondary_opts and command.name != "join":
        field.control, field.choices = "one", {"": _("as it is"), "yes": _("yes"), "no": _("no")}
        field.chosen = field.chosen or [""]
    elif getattr(param, "is_flag", False):
        field.control = "flag"
    if field.control == "one":
        # An entry may be of a kind that today's rules lack.
        field.choices |= {value: value for value in field.chosen if value not in field.choices}
    return field


def _given(param: click.Parameter, values: Values) -> list[str]:
    if param.name == "watch":
        watches = ((key, length.strip()) for key, length in values.items() if key.startswith(_WATCH))
        return [f"{key.removeprefix(_WATCH)}={length}" for key, length in watches if length]
    given = [text for value in values.getlist(param.name or "") if (text := value.strip())]
    if param.name == "who" and isinstance(param, Words) and given and set(given) == set(values.getlist("party")):
        # A span that lists everyone would be placed as a split party's is.
        return [PARTY]
    if isinstance(param, Words) and param.joiner is None:
        return " ".join(given).replace(",", " ").split()
    return given


def _option_words(param: click.Parameter, given: list[str]) -> list[str]:
    if not getattr(param, "is_flag", False):
        return [f"{param.opts[0]}={value}" for value in given]
    return [] if not given else param.secondary_opts[:1] if given[0] == "no" else param.opts[:1]
