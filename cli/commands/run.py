"""Recording a file of commands, all or none."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import BinaryIO

from msgspec.structs import replace

from cli.commands.answer import Answer
from cli.commands.files import rereadable
from cli.commands.recording import destination
from cli.context import Context
from cli.parsing.invocation import Record, parse_record
from cli.parsing.splitting import split_script_line
from cli.parsing.tools import Run
from cli.presentation.batch import Batch, batch_json, batch_lines
from ledger import limits
from ledger.errors import BadInput, LedgerError
from projections import requests
from projections.recording.transaction import Transaction

# A longer file gets a summary instead.
MOST_LINES_REPORTED = 40


def perform(run: Run, context: Context) -> Answer:
    with rereadable(run.file) as script:
        batch = run_script(context, script, run)
    return Answer(lambda: batch_lines(batch, context.prefix), lambda: batch_json(batch))


def run_script(context: Context, script: BinaryIO, run: Run, *, together: bool = True) -> Batch:
    opening = list(islice(_requests(script), MOST_LINES_REPORTED + 1))
    if not opening:
        raise BadInput("empty_script", "The file holds no commands. Write one on each line.")
    campaign, first = destination(opening[0][1], context)

    def work(transaction: Transaction) -> Batch:
        outcomes, findings = [], []
        for line_number, request in _requests(script):
            request = first if line_number == opening[0][0] else request
            if run.by or run.yes:
                request = replace(request, by=request.by or run.by, yes=request.yes or run.yes)
            try:
                if len(opening) <= MOST_LINES_REPORTED:
                    outcomes.append(transaction.record(request))
                else:
                    findings += transaction.add(request)
            except LedgerError as error:
                error.line = line_number
                raise
        return Batch(transaction.first, transaction.last, not run.dry_run, transaction.info, outcomes, findings)

    batch = campaign.batch(work, new=isinstance(first, requests.New), dry_run=run.dry_run, together=together)
    context.go_on_with(campaign)
    return batch


def _requests(script: BinaryIO) -> Iterator[tuple[int, requests.Request]]:
    """A line with its own --dry-run records nothing, so it is left out."""
    script.seek(0)
    for line_number, raw in enumerate(iter(lambda: script.readline(limits.LINE_CHARACTERS * 4 + 4), b""), 1):
        try:
            if (parsed := _parsed(raw)) and not parsed.dry_run:
                yield line_number, parsed.request
        except LedgerError as error:
            error.line = line_number
            raise


# A table's lines repeat: the same few rests, names and amounts.
@lru_cache(maxsize=2048)
def _parsed(raw: bytes) -> Record | None:
    try:
        line = raw.decode().removeprefix("\ufeff").strip()
    except UnicodeDecodeError:
        raise BadInput("not_utf8", "The file is not UTF-8 text. Save it as UTF-8, and try again.") from None
    words = split_script_line(line)
    return parse_record(words, line) if words else None
