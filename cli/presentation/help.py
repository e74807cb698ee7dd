"""Help, from what each command declares."""

import re

from click import HelpFormatter

from cli.language import N_, _, is_russian
from cli.lines import shown_line
from cli.output import Line
from cli.parsing.command_lookup import every_command, field_called
from cli.parsing.invocation import ProgramOptions, RecordOptions
from projections.command_fields import SCRIPTS, TOPICS, DeclaredCommand, Field
from projections.command_syntax.options import options_of, shape_of, spellings_of
from projections.command_syntax.positional_arguments import usage_of
from projections.requests import Request

_WIDEST = 100
_FIRST_EVENING = (
    *("demo", "new", "join", "damage", "heal", "rest", "spend"),
    *("status", "log", "undo", "why", "export", "play", "serve"),
)
_OPTIONS_FOR_SCRIPTS = ("meanwhile",)
# The names and free text of the commands' examples, which only the catalogue can translate.
_IN_EXAMPLES = (
    *(N_("Mira"), N_("Bran"), N_("Cormyr"), N_("scouts"), N_("ogre"), N_("Rage"), N_("last short rest")),
    N_("undo 7; heal Mira 5 --before 9"),
)


def help_lines(topic: type[DeclaredCommand] | None, prefix: str, *, everything: bool = False) -> list[Line]:
    page = HelpFormatter(max_width=_WIDEST)
    if topic:
        _command_page(page, topic, prefix)
    else:
        _program_page(page, prefix, everything)
    return [*page.getvalue().splitlines()]


def options_shown(command: type[DeclaredCommand]) -> list[Field]:
    return options_of(command, RecordOptions) if issubclass(command, Request) else options_of(command)


def option_term(field: Field) -> str:
    flags = [flag for flag in spellings_of(field) if flag.isascii() or is_russian()]
    return f"{', '.join(flags)} {shape_of(field)}".strip()


def example_of(command: type[DeclaredCommand]) -> str:
    line = shown_line(command(**command.about.example)) if command.about.example else ""
    return re.sub("|".join(_IN_EXAMPLES), lambda found: _(found[0]), line)


def _program_page(page: HelpFormatter, prefix: str, everything: bool) -> None:
    page.write_usage(prefix.strip(), "COMMAND ...", _("Usage:") + " ")
    _paragraphs(page, [_(ProgramOptions.about.summary)])
    commands = every_command()
    if everything:
        for topic in TOPICS:
            rows = [_command_row(kind) for kind in commands.values() if kind.about.topic == topic]
            if topic == SCRIPTS:
                rows += [_option_row(field_called(name)) for name in _OPTIONS_FOR_SCRIPTS]
            _section(page, _(topic), rows)
    else:
        _section(page, _("A first evening"), [_command_row(commands[name]) for name in _FIRST_EVENING])
    _options(page, _("Before the command"), options_of(ProgramOptions))
    more = [] if everything else [(prefix + _("help all"), _("List every command."))]
    _section(page, _("More"), [*more, (prefix + _("help COMMAND"), _("Explain one command."))])


def _command_page(page: HelpFormatter, command: type[DeclaredCommand], prefix: str) -> None:
    about, example = command.about, example_of(command)
    page.write_usage(prefix + usage_of(command, russian=is_russian()), "", _("Usage:") + " ")
    texts = [
        _(about.summary),
        about.details and _(about.details),
        example and _("Example: {command}").format(command=example),
    ]
    _paragraphs(page, texts)
    for_scripts = [field for field in options_shown(command) if field.name in _OPTIONS_FOR_SCRIPTS]
    options = [field for field in options_shown(command) if field not in for_scripts]
    _options(page, _("Options"), [field for field in options if not field.shared])
    _options(page, _("Options that commands share"), [field for field in options if field.shared])
    _options(page, _(SCRIPTS), for_scripts)


def _paragraphs(page: HelpFormatter, texts: list[str]) -> None:
    with page.indentation():
        for text in filter(None, texts):
            page.write_paragraph()
            page.write_text(text)


def _options(page: HelpFormatter, title: str, fields: list[Field]) -> None:
    _section(page, title, [_option_row(field) for field in fields])


def _section(page: HelpFormatter, title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        with page.section(title):
            page.write_dl(rows)


def _command_row(command: type[DeclaredCommand]) -> tuple[str, str]:
    name = f"{command.command}, {command.about.russian}" if is_russian() else command.command
    return name, _(command.about.summary)


def _option_row(field: Field) -> tuple[str, str]:
    hint = f"{_(field.hint)} {_('Required.')}" if field.required else _(field.hint)
    return option_term(field), hint
