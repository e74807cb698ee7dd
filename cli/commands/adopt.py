"""The `adopt` command."""

from msgspec.structs import replace

from cli.commands.answer import Answer
from cli.context import Context
from cli.language import _
from cli.lines import suggested
from cli.output import Line
from cli.parsing.terminal_commands import Adopt
from cli.presentation.batch_summary import Batch, batch_json, batch_lines
from cli.version_syntax import parse_account
from projections.queries.status import Status
from projections.recording.transaction import Transaction
from projections.requests import Request, Undo


def requests_of(adopt: Adopt, status: Status) -> list[Request]:
    account = parse_account(adopt.account, status)
    return [replace(each, by=each.by or adopt.by, yes=each.yes or adopt.yes) for each in account]


def perform(adopt: Adopt, context: Context) -> Answer:
    account = requests_of(adopt, context.campaign.status())

    def work(transaction: Transaction) -> Batch:
        outcomes = [transaction.record(request) for request in account]
        return Batch(transaction.first, transaction.last, not adopt.dry_run, transaction.info, outcomes)

    batch = context.campaign.batch(work, dry_run=adopt.dry_run)
    way_back: list[Line] = []
    if batch.recorded:
        way_back.append([_("To take it all back:"), " ", suggested(Undo(), context.prefix)])
    return Answer(lambda: [*batch_lines(batch, context.prefix), *way_back], lambda: batch_json(batch))
