"""An account, which is another version of what happened, as one line: commands with `;` between them."""

from collections.abc import Callable, Iterable, Iterator

from cli.lines import Command, empty_line, shown_line
from cli.parsing.invocation import parse_record
from cli.parsing.shorthand import expanded
from ledger import limits
from ledger.errors import BadInput
from ledger.name_matching import bounded
from projections import requests
from projections.command_syntax.tokenizer import split_script_line
from projections.queries.status import Status


def parse_account(text: str, status: Status) -> list[requests.Request]:
    """The requests of an account. It takes the prompt's short forms too."""
    account = [
        parse_record(expanded(words, status), line.strip()).request
        for line in _commands(bounded(text, limits.LINE_CHARACTERS))
        if (words := split_script_line(line))
    ]
    if not account:
        raise empty_line()
    for request in account:
        # These would also open a file, which a line typed on the page must not.
        if isinstance(request.told, requests.New | requests.RulesUse):
            raise BadInput(
                "rules_in_account",
                "A change of rules cannot be part of a version of events. Compare other rules in a command of "
                "their own.",
            )
    return account


def account_line(account: Iterable[requests.Request], line_of: Callable[[Command], str] = shown_line) -> str:
    return "; ".join(map(line_of, account))


def _commands(text: str) -> Iterator[str]:
    """Splits a line at each `;` that is not inside quotes."""
    *pieces, last = text.split(";")
    line = ""
    for piece in pieces:
        try:
            split_script_line(line + piece)
        except BadInput:
            line += f"{piece};"
        else:
            yield line + piece
            line = ""
    yield line + last
