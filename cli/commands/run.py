"""Recording a file of commands, all or none."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import BinaryIO

import click
from msgspec.structs import replace

from cli.commands.campaign import new_command
from cli.commands.files import rereadable
from cli.commands.parameters import BY, DRY_RUN, JSON, YES
from cli.commands.recording import Parsed
from cli.context import Context
from cli.language import N_
from cli.lines import parse_words, split_line
from cli.output import say, say_json
from cli.presentation.batch import Batch, batch_json, batch_lines
from ledger import limits
from ledger.errors import BadInput, LedgerError
from projections import requests
from projections.recording.transaction import Transaction

# A longer file gets a summary instead.
MOST_LINES_REPORTED = 40


@click.command(
    "run",
    params=[
        click.Argument(["file"], metavar="FILE|-"),
        BY,
        YES,
        DRY_RUN,
        JSON,
    ],
    help=N_("Record a file of commands: all of them, or none.\n\nOne command a line; # starts a comment."),
)
@click.pass_obj
def run_command(table: Context, file: str, by: str | None, yes: bool, dry_run: bool, as_json: bool) -> None:
    with rereadable(file) as script:
        batch = run_script(table, script, by=by or "", yes=bool(yes), dry_run=bool(dry_run))
    if as_json:
        say_json(batch_json(batch))
    else:
        say(batch_lines(batch, table.prefix))


def run_script(
    table: Context,
    script: BinaryIO,
    *,
    by: str = "",
    yes: bool = False,
    dry_run: bool = False,
    together: bool = True,
) -> Batch:
    opening = list(islice(_commands(script), MOST_LINES_REPORTED + 1))
    if not opening:
        raise BadInput("empty_script", "The file holds no commands. Write one on each line.")
    # A copy, because naming the campaign's file shortens the name in it.
    first = replace(opening[0][1].request)
    new = isinstance(first, requests.New)
    campaign = new_command.campaign_for(first, table) if new else table.campaign

    def work(transaction: Transaction) -> Batch:
        outcomes, findings = [], []
        for line_number, parsed in _commands(script):
            request = first if line_number == opening[0][0] else parsed.request
            if by or yes:
                request = replace(request, by=request.by or by, yes=request.yes or yes)
            try:
                if len(opening) <= MOST_LINES_REPORTED:
                    outcomes.append(transaction.record(request))
                else:
                    findings += transaction.add(request)
            except LedgerError as error:
                error.line = line_number
                raise
        return Batch(transaction.first, transaction.last, not dry_run, transaction.info, outcomes, findings)

    return campaign.batch(work, new=new, dry_run=dry_run, together=together)


def _commands(script: BinaryIO) -> Iterator[tuple[int, Parsed]]:
    """A line with its own --dry-run records nothing, so it is left out."""
    script.seek(0)
    for line_number, raw in enumerate(iter(lambda: script.readline(limits.LINE_CHARACTERS * 4 + 4), b""), 1):
        try:
            if (parsed := _parsed(raw)) and not parsed.dry_run:
                yield line_number, parsed
        except LedgerError as error:
            error.line = line_number
            raise


# A table's lines repeat: the same few rests, names and amounts.
@lru_cache(maxsize=2048)
def _parsed(raw: bytes) -> Parsed | None:
    try:
        line = raw.decode().removeprefix("\ufeff").strip()
    except UnicodeDecodeError:
        raise BadInput("not_utf8", "The file is not UTF-8 text. Save it as UTF-8, and try again.") from None
    words = split_line(line)
    return parse_words(words, line) if words else None
