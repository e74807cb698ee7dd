"""Which commands the page runs: none that would open a file on the server."""

from cli.parsing.terminal_commands import TerminalCommand
from ledger.errors import BadInput
from ledger.name_matching import shortened
from projections.command_fields import DeclaredCommand, Field, fields_of
from projections.engine.rules.loading import BUNDLED, bundled_file
from projections.requests import New


def names_a_file(field: Field) -> bool:
    return field.kind in ("file", "files")


def is_offered(kind: type[DeclaredCommand]) -> bool:
    """Whether the page has this command. A new one that needs a file is left out without being listed."""
    needs_file = any(names_a_file(f) and f.required and f.among != "rules" for f in fields_of(kind).values())
    return not (needs_file or issubclass(kind, TerminalCommand | New))


def check_allowed(command: DeclaredCommand) -> None:
    """Raises BadInput unless the page may run this command with these values."""
    if not is_offered(type(command)):
        raise _terminal_only(command.command)
    for name, field in fields_of(type(command)).items():
        value = getattr(command, name)
        if field.kind == "request" and value:
            check_allowed(value)
        elif value and names_a_file(field):
            if field.among != "rules":
                raise _terminal_only(str(value))
            check_bundled(str(value))


def check_bundled(rules: str) -> None:
    """Raises BadInput unless this names a bundled rule set."""
    if bundled_file(rules) is None:
        raise BadInput(
            "bundled_only",
            'On the page, choose one of {choices}. For a file such as "{typed}", use a terminal.',
            choices=", ".join(BUNDLED),
            typed=shortened(rules),
        )


def is_allowed(command: DeclaredCommand) -> bool:
    try:
        check_allowed(command)
    except BadInput:
        return False
    return True


def _terminal_only(typed: str) -> BadInput:
    return BadInput(
        "terminal_only",
        '"{typed}" cannot be used on the page, which opens no files on the server. Type it in a terminal.',
        typed=shortened(typed),
    )
