"""`spend WHO all` for several characters: an entry for each, which one undo takes back."""

from msgspec.structs import replace

from cli.commands.answer import Answer
from cli.context import Context
from cli.parsing.invocation import Record
from cli.presentation.batch_summary import Batch, batch_json, batch_lines
from cli.presentation.hit_dice_preview import next_die
from ledger.errors import Refused
from projections.recording.transaction import Transaction
from projections.requests import Spend


def spend_for_several(asked: Record, spend: Spend, context: Context) -> Answer | None:
    """Spends the hit dice that help each of those named. None if the request names only one."""
    campaign = context.campaign
    named = campaign.status(spend.who).characters.values()
    if len(named) < 2:
        return None
    helped = [each.name for each in named if each.may_spend and next_die(campaign, each)]
    if not helped:
        raise Refused("no_die_helps", "None of them has a hit die to spend that would help.")

    def work(transaction: Transaction) -> Batch:
        outcomes = [transaction.record(replace(spend, who=(name,))) for name in helped]
        return Batch(transaction.first, transaction.last, not asked.dry_run, transaction.info, outcomes)

    batch = campaign.batch(work, dry_run=asked.dry_run)
    return Answer(lambda: batch_lines(batch, context.prefix), lambda: batch_json(batch))
