"""A command's fields as click's options, and the words of a line as those fields' values."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from ledger.errors import BadInput
from ledger.name_matching import caseless, nearest, shortened
from projections.command_fields import DeclaredCommand, Field, fields_of

if TYPE_CHECKING:
    import click

HELP = Field("flag", "Help", "Show this message and exit.", "справка", "help", shared=True, name="help")

_LETTERS = {"type": "t", "source": "s", "dry_run": "n", "yes": "y", "when_ready": "w", "campaign": "c", "help": "h"}
# Russian translations of the game differ over these.
_OTHER_NAMES = {"con": ("вын", "выносливость", "телосложение"), "hp": ("хп", "хиты", "пз"), "hd": ("кости", "кз")}
_SHAPES = {
    "characters": "WHO",
    "character": "WHO",
    "number": "N",
    "quantity": "N",
    "entry": "REF",
    "list": "LIST",
    "values": "VALUE=N",
    "watches": "WHO=DURATION",
    "pools": "DICE",
    "files": "FILE",
    "request": "COMMAND",
}
_REPEATABLE = ("characters", "list", "words", "watches", "values", "files")


def flag_of(field: Field, *, russian: bool = False) -> str:
    return f"--{(russian and field.russian) or field.called}"


def spellings_of(field: Field) -> list[str]:
    """Its flags: the English, the short and the Russian one."""
    negative = [f"--no-{field.called}"] if field.kind == "switch" else []
    letter = [f"-{_LETTERS[field.name]}"] if field.name in _LETTERS else []
    return [flag_of(field), *negative, *letter, *([f"--{field.russian}"] if field.russian else [])]


def shape_of(field: Field) -> str:
    """What stands for its value in help; nothing for a field that takes none."""
    if field.kind in ("flag", "switch"):
        return ""
    choices = "|".join(choice.value for choice in field.choices) if field.kind == "choice" else ""
    return field.shape or choices or _SHAPES.get(field.kind, field.kind.upper())


def options_of(*commands: type[DeclaredCommand]) -> list[Field]:
    """The fields that are given by name. Those of the later commands ride along with the first."""
    return [
        *(field for kind in commands for name, field in fields_of(kind).items() if name not in kind.about.arguments),
        HELP,
    ]


@cache
def flags_of(*commands: type[DeclaredCommand]) -> dict[str, Field]:
    flags = {caseless(flag): field for field in reversed(options_of(*commands)) for flag in spellings_of(field)}
    headings = {
        f"--{caseless(heading).replace(' ', '-')}": field
        for field in options_of(*commands)
        for heading in (*field.headings, *_OTHER_NAMES.get(field.name, ()))
    }
    flags |= {flag: field for flag, field in headings.items() if flag not in flags}
    return flags | {flag.replace("armor", "armour"): field for flag, field in flags.items()}


def with_whole_times(words: Sequence[str], flags: Mapping[str, Field]) -> list[str]:
    """Known flags in their own letter case, and `--at day 3 14:05` or `--after last night` as if quoted."""
    result: list[str] = []
    waiting = list(words)[::-1]
    while waiting and waiting[-1] != "--":
        word = waiting.pop()
        flag, equals, value = word.partition("=")
        field = flags.get(caseless(flag)) if word.startswith("--") else None
        if field and not caseless(flag).startswith("--no-"):
            word = flag_of(field) + equals + value
        result.append(word)
        kind = field.among or field.kind if field and not equals else ""
        if kind in ("time", "entry", "days") and len(waiting) > 1 and not waiting[-2].startswith("--"):
            from projections.command_syntax.unquoted_phrases import LONGEST_PHRASE, phrase_length

            ahead = waiting[: -LONGEST_PHRASE - 1 : -1]
            if (count := phrase_length(ahead, kind)) > 1:
                result.append(" ".join(ahead[:count]))
                del waiting[-count:]
    return result + waiting[::-1]


def read_options(
    words: Sequence[str], *commands: type[DeclaredCommand], leading_only: bool = False
) -> tuple[dict[str, Any], list[str]]:
    """The value of each option that is given, and the other words. With `leading_only`, options stop at those."""
    if not any(word.startswith("-") for word in (words[:1] if leading_only else words)):
        return {}, list(words)
    import click

    flags = flags_of(*commands)
    if not leading_only:
        words = with_whole_times(words, flags)
    dashed = [word.partition("=")[0] for word in words if word.startswith("-") and word not in ("-", "--")]
    unknown = [word for word in dashed if word not in flags and not word[1:2].isdigit()]
    # Click takes its time over every option that a command has, and a long script cannot wait for those unused.
    used = frozenset(flags if unknown else flags.keys() & dashed)
    # A number below zero is no option.
    settings = {"allow_interspersed_args": not leading_only, "ignore_unknown_options": not unknown}
    try:
        context = _click_command(commands, used).make_context(None, list(words), **settings)  # type: ignore[arg-type]
    except click.NoSuchOption as error:
        raise _no_such_option(error.option_name, flags) from None
    except click.BadOptionUsage as error:
        raise _wrong_use(flags[error.option_name]) from None
    by_name = {flags[flag].name: flags[flag] for flag in used}
    given = {name: _value(by_name[name], typed) for name, typed in context.params.items() if typed not in (None, ())}
    return given, context.args


@lru_cache(maxsize=256)
def _click_command(commands: tuple[type[DeclaredCommand], ...], used: frozenset[str]) -> "click.Command":
    import click

    flags, options = flags_of(*commands), []
    for field in {flags[flag].name: flags[flag] for flag in used}.values():
        names = [field.name, *(flag for flag in flags if flags[flag] is field)]
        if field.kind == "switch":
            on, off, *others = spellings_of(field)
            options.append(click.Option([field.name, f"{on}/{off}", *others], default=None))
        elif field.kind == "flag":
            options.append(click.Option(names, is_flag=True, default=None))
        else:
            options.append(click.Option(names, multiple=True))
    return click.Command(None, {"allow_extra_args": True}, params=[*options], add_help_option=False)


def _value(field: Field, typed: bool | tuple[str, ...]) -> object:
    if isinstance(typed, bool) or (field.kind in _REPEATABLE and (field.kind != "characters" or len(typed) > 1)):
        return typed
    if len(set(typed)) > 1:
        raise BadInput("repeated_option", "{option} is given twice. Give it once.", option=flag_of(field))
    return typed[0]


def _no_such_option(typed: str, flags: Mapping[str, Field]) -> BadInput:
    if close := nearest(typed, flags):
        template = {"typed": shortened(typed), "choices": close[0]}
        return BadInput("bad_usage", "There is no option {typed}. Did you mean {choices}?", **template)
    return BadInput("bad_usage", "There is no option {typed}.", typed=shortened(typed))


def _wrong_use(field: Field) -> BadInput:
    if shape := shape_of(field):
        return BadInput("bad_usage", "{option} needs a value: {option} {shape}.", option=flag_of(field), shape=shape)
    return BadInput("bad_usage", "{option} takes no value.", option=flag_of(field))
