"""Help, from what each command declares."""

from click import HelpFormatter

from cli.language import _, language
from cli.lines import command_line
from cli.output import Line
from cli.parsing.command_lookup import every_command
from cli.parsing.invocation import Manner, Program
from projections.command_fields import TOPICS, Declared, Field
from projections.command_syntax.options import options_of, shape_of, spellings_of
from projections.command_syntax.positional_arguments import usage_of
from projections.requests import Request

_WIDEST = 100
_FIRST_EVENING = ("demo", "new", "join", "damage", "heal", "rest", "spend", "status", "undo", "why", "play", "serve")


def help_lines(topic: type[Declared] | None, prefix: str, *, everything: bool = False) -> list[Line]:
    page = HelpFormatter(max_width=_WIDEST)
    if topic:
        _command_page(page, topic, prefix)
    else:
        _program_page(page, prefix, everything)
    return [*page.getvalue().splitlines()]


def options_shown(command: type[Declared]) -> list[Field]:
    return options_of(command, *[Manner] * issubclass(command, Request))


def option_term(field: Field) -> str:
    flags = [flag for flag in spellings_of(field) if flag.isascii() or language.get() == "ru"]
    return f"{', '.join(flags)} {shape_of(field)}".strip()


def example_of(command: type[Declared]) -> str:
    return command_line(command(**command.about.example)) if command.about.example else ""


def _program_page(page: HelpFormatter, prefix: str, everything: bool) -> None:
    page.write_usage(prefix.strip(), "COMMAND ...", _("Usage:") + " ")
    _paragraphs(page, [_(Program.about.summary)])
    commands = every_command()
    sections = {_("A first evening"): [commands[name] for name in _FIRST_EVENING]}
    if everything:
        sections = {_(topic): [kind for kind in commands.values() if kind.about.topic == topic] for topic in TOPICS}
    for title, kinds in sections.items():
        _section(page, title, [(_name(kind), _(kind.about.summary)) for kind in kinds])
    _options(page, _("Before the command"), options_of(Program))
    more = [(prefix + _("help all"), _("List every command."))] * (not everything)
    _section(page, _("More"), [*more, (prefix + _("help COMMAND"), _("Explain one command."))])


def _command_page(page: HelpFormatter, command: type[Declared], prefix: str) -> None:
    about, example = command.about, example_of(command)
    page.write_usage(prefix + usage_of(command), "", _("Usage:") + " ")
    texts = [
        _(about.summary),
        about.details and _(about.details),
        example and _("Example: {command}").format(command=example),
    ]
    _paragraphs(page, texts)
    options = options_shown(command)
    _options(page, _("Options"), [field for field in options if not field.shared])
    _options(page, _("Options that commands share"), [field for field in options if field.shared])


def _paragraphs(page: HelpFormatter, texts: list[str]) -> None:
    with page.indentation():
        for text in filter(None, texts):
            page.write_paragraph()
            page.write_text(text)


def _options(page: HelpFormatter, title: str, fields: list[Field]) -> None:
    rows = [(option_term(field), _(field.hint) + f" {_('Required.')}" * field.required) for field in fields]
    _section(page, title, rows)


def _section(page: HelpFormatter, title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        with page.section(title):
            page.write_dl(rows)


def _name(command: type[Declared]) -> str:
    return f"{command.command}, {command.about.russian}" if language.get() == "ru" else command.command
