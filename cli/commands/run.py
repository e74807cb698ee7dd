"""Recording a file of commands, all or none."""

from collections.abc import Iterator
from functools import lru_cache
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO

from msgspec.structs import replace

from cli.commands.answer import Answer
from cli.commands.file_arguments import rereadable, script_encoding
from cli.commands.record import destination
from cli.context import Context
from cli.parsing.invocation import Record, parse_record
from cli.parsing.terminal_commands import Run
from cli.presentation.batch_summary import Batch, batch_json, batch_lines
from ledger import limits
from ledger.errors import BadInput, LedgerError
from ledger.name_matching import bounded
from projections import requests
from projections.command_syntax.tokenizer import split_script_line
from projections.imports.text_decoding import decoding, encoding_advice
from projections.recording.transaction import Transaction

# A longer file gets a summary instead.
MOST_LINES_REPORTED = 40


def perform(run: Run, context: Context) -> Answer:
    with rereadable(run.file) as script:
        batch = run_script(context, script, run)
    return Answer(lambda: batch_lines(batch, context.prefix), lambda: batch_json(batch))


def run_script(context: Context, script: BinaryIO, run: Run, *, together: bool = True) -> Batch:
    encoding = script_encoding(script.read(limits.LOG_MEGABYTES * 2**20), run.encoding)
    text = TextIOWrapper(script, encoding)
    try:
        with decoding(Path(run.file), encoding):
            return _recorded(context, text, run, together)
    except BadInput as error:
        error.causes = [*error.causes, *encoding_advice(Path(run.file), encoding, [error])]
        raise
    finally:
        text.detach()


def _recorded(context: Context, script: TextIO, run: Run, together: bool) -> Batch:
    opening = list(islice(_requests(script), MOST_LINES_REPORTED + 1))
    if not opening:
        raise BadInput("empty_script", "The file has no commands. Write one on each line.")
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


def _requests(script: TextIO) -> Iterator[tuple[int, requests.Request]]:
    """Each request with its line number. A line with its own --dry-run records nothing, so it is left out."""
    script.seek(0)
    for line_number, raw in enumerate(iter(lambda: script.readline(limits.LINE_CHARACTERS + 4), ""), 1):
        try:
            if (parsed := _parsed(raw)) and not parsed.dry_run:
                yield line_number, parsed.request
        except LedgerError as error:
            error.line = line_number
            raise


# A table's lines repeat: the same few rests, names and amounts.
@lru_cache(maxsize=2048)
def _parsed(raw: str) -> Record | None:
    line = bounded(raw.removeprefix("\ufeff").removesuffix("\n"), limits.LINE_CHARACTERS).strip()
    words = split_script_line(line)
    return parse_record(words, line) if words else None
