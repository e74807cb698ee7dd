"""From the words of a line to the one thing that they ask for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Struct

from cli.language import LANGUAGES
from cli.parsing.command_lookup import command_at, every_command, first_words
from cli.parsing.read_commands import AsJson, ReadCommand
from cli.parsing.terminal_commands import DryRun, TerminalCommand
from ledger.errors import BadInput
from ledger.name_matching import caseless, shortened
from ledger.number_parsing import is_in_words
from ledger.postgres_address import check_no_password
from projections.command_fields import About, Choice, DeclaredCommand, Field, fields_of
from projections.command_syntax.options import flag_of, flags_of, read_options, with_whole_times
from projections.command_syntax.plain_anchors import with_plain_anchors
from projections.command_syntax.positional_arguments import read_arguments
from projections.command_syntax.unquoted_phrases import phrase_length

if TYPE_CHECKING:
    from projections.requests import Request

HELP_WORDS = ("help", "?", "помощь", "справка")
EVERYTHING_WORDS = ("all", "все")
# In an amendment that gives only options, any other option is for its entry.
_ABOUT_THE_AMENDMENT = ("yes", "dry_run", "as_json", "keep_times", "by", "reveal")


class ProgramOptions(DeclaredCommand):
    """What comes before the command."""

    about = About(
        "",
        "restledger",
        "",
        "A campaign ledger for game masters: record rests and hits, take anything back, explain any number.",
    )
    campaign: Annotated[
        str,
        Field(
            "file",
            "Campaign",
            "The campaign. Default: RESTLEDGER_CAMPAIGN, or the only one in this folder.",
            shape="PATH",
        ),
    ] = ""
    lang: Annotated[
        str,
        Field(
            "choice",
            "Language",
            "The language. Default: RESTLEDGER_LANG, or the locale.",
            choices=tuple(Choice(code, "") for code in LANGUAGES),
        ),
    ] = ""
    version: Annotated[bool, Field("flag", "Version", "Show the version and exit.")] = False
    licences: Annotated[bool, Field("flag", "Licences", "Show the credits and licences, and exit.")] = False


class RecordOptions(DeclaredCommand, kw_only=True):
    """How a request is to be recorded, which is no part of the request."""

    about = About("", "", "", "")
    dry_run: DryRun = False
    as_json: AsJson = False


class Record(RecordOptions):
    """A command that records: its request, and how to record it."""

    request: "Request"


class Help(Struct, frozen=True):
    """A request for help on one `topic`. With none, on the commands of a first evening, or with `everything` on all."""

    topic: type[DeclaredCommand] | None = None
    everything: bool = False


Invocation = Record | ReadCommand | TerminalCommand | Help


def read_program(words: Sequence[str]) -> tuple[ProgramOptions, list[str]]:
    """The options before the command, and the command's own words."""
    given, rest = read_options(words, ProgramOptions, leading_only=True)
    wants_help = given.pop("help", False)
    return ProgramOptions(**given), ["--help", *rest] if wants_help else rest


def parse(words: Sequence[str], typed: str = "") -> Invocation:
    """What the words of a command ask for. `typed` is the line as it is to be kept with an entry."""
    if not words:
        return Help()
    for word in words:
        if ":" in word:
            check_no_password(word)
    if caseless(words[0]) in (*HELP_WORDS, "--help"):
        return _help_on(words[1:])
    kind, given = _read(words)
    if given.pop("help", False):
        return Help(kind)
    if issubclass(kind, ReadCommand | TerminalCommand):
        return kind(**given)
    dry_run, as_json = given.pop("dry_run", False), given.pop("as_json", False)
    return Record(kind(**given, typed=typed), dry_run=dry_run, as_json=as_json)  # type: ignore[arg-type]


def parse_record(words: Sequence[str], typed: str = "") -> Record:
    """Parses a command that records. Raises BadInput for any other."""
    parsed = parse(words, typed)
    if not isinstance(parsed, Record):
        raise _records_nothing(words)
    return parsed


def _help_on(words: Sequence[str]) -> Help:
    if not words or caseless(words[0]) in (*HELP_WORDS, "--help"):
        return Help()
    return Help(everything=True) if caseless(words[0]) in EVERYTHING_WORDS else Help(command_at(words)[0])


def _read(
    words: Sequence[str], outer: type[DeclaredCommand] | None = None
) -> tuple[type[DeclaredCommand], dict[str, Any]]:
    kind, rest = command_at(words)
    records = not issubclass(kind, ReadCommand | TerminalCommand)
    if outer and (not records or _inner_field(kind)):
        raise _records_nothing(words)
    try:
        if inner := _inner_field(kind):
            return kind, _read_with_inner(kind, inner, rest)
        declarations: list[type[DeclaredCommand]] = [kind, RecordOptions] if records else [kind]
        if outer:
            declarations.append(outer)
        given, rest = read_options(with_plain_anchors(kind, rest), *declarations)
        if "help" not in given:
            given |= read_arguments(kind, rest)
            _check_required(kind, given)
    except BadInput as error:
        error.data.setdefault("command", kind)
        raise
    return kind, given


def _inner_field(kind: type[DeclaredCommand]) -> Field | None:
    """The field that holds a whole command, as an amendment's does."""
    last = kind.about.arguments and fields_of(kind)[kind.about.arguments[-1]]
    return last if last and last.kind == "request" else None


def _read_with_inner(kind: type[DeclaredCommand], field: Field, words: Sequence[str]) -> dict[str, Any]:
    """Reads an amendment: a reference, then either a whole command, or only a name, an amount and any options."""
    recording = [each for each in every_command().values() if not issubclass(each, ReadCommand | TerminalCommand)]
    every_option: tuple[type[DeclaredCommand], ...] = (kind, RecordOptions, *recording)
    given, words = read_options(words, *every_option, leading_only=True)
    length = phrase_length(words, "entry")
    reference, words = words[:length], words[length:]
    if words and words[0].startswith("-"):
        words = with_whole_times(words, flags_of(*every_option))
    options, typed = read_options(words, *every_option, leading_only=True)
    # After words, a number may be the end of a scene's title.
    if typed and not is_in_words("".join(reference)) and (changed := _who_and_amount(typed)):
        more, left = read_options(typed[len(changed) :], *every_option, leading_only=True)
        if not left:
            options, typed = options | more | changed, left
    if "help" in given | options:
        return {"help": True}
    given |= options
    entry = read_arguments(kind, [" ".join(reference)] if reference else [])
    if not typed:
        own = {name: given.pop(name) for name in list(given) if name not in _ABOUT_THE_AMENDMENT}
        return given | entry | {"options": own}
    inner, own = _read(typed, kind)
    if "help" in own:
        return own
    # What is said about the recording itself may come at the end of the line.
    lifted = {name: own.pop(name) for name in list(own) if name not in fields_of(inner) or name == "by"}
    if misplaced := given.keys() - fields_of(kind).keys() - fields_of(RecordOptions).keys():
        option = min(misplaced).replace("_", "-")
        raise BadInput("bad_usage", "Put --{option} after the command that it is for.", option=option)
    return given | entry | lifted | {field.name: inner(**own)}


def _who_and_amount(words: Sequence[str]) -> dict[str, str]:
    """A name, an amount or both, with which these words start. Nothing if they start with a command."""
    from projections.requests.value_parsing import is_amount

    if is_amount(words[0]):
        return {"amount": words[0]}
    if caseless(words[0]) in first_words():
        return {}
    return {"who": words[0]} | ({"amount": words[1]} if words[1:] and is_amount(words[1]) else {})


def _check_required(kind: type[DeclaredCommand], given: dict[str, Any]) -> None:
    for name, field in fields_of(kind).items():
        if field.required and name not in given:
            if field.among == "rules":
                raise BadInput(
                    "no_rules", "Say which rules you play, with {option}:", option=flag_of(field), name=given["name"]
                )
            raise BadInput("bad_usage", "{option} is missing.", option=flag_of(field))


def _records_nothing(words: Sequence[str]) -> BadInput:
    typed = shortened(words[0])
    return BadInput("not_recording", '"{typed}" records nothing, so it cannot be used here. Leave it out.', typed=typed)
