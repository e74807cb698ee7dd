"""The `compare` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.compare import compare_json, compare_lines
from cli.presentation.versions import dispute_json, dispute_lines
from cli.version_syntax import parse_account
from ledger.errors import BadInput
from projections.queries.versions import Dispute
from projections.reading import Reading


def perform(question: read_commands.Compare, context: Context) -> Answer:
    reading = reading_of(question, context)
    if question.accounts:
        dispute = try_accounts(question, reading, context)
        return Answer(lambda: dispute_lines(dispute, context.prefix), lambda: dispute_json(dispute))
    comparison = reading.compare(question.rules, question.options)
    return Answer(lambda: compare_lines(comparison), lambda: compare_json(comparison))


def try_accounts(question: read_commands.Compare, reading: Reading, context: Context) -> Dispute:
    if question.rules or question.options:
        raise BadInput(
            "rules_in_account",
            "A change of rules cannot be part of a version of events. Compare other rules in a command of their own.",
        )
    if reading.known_at is not None:
        raise BadInput(
            "account_in_the_past",
            "A version of events is tried on the ledger as it is today. Leave out {field.known_at}.",
        )
    if reading.players:
        # Even a refusal would tell of secret entries.
        raise BadInput("gm_only", "Only the GM can try another version of events.")
    status = context.campaign.status()
    return context.campaign.compare_accounts([parse_account(each, status) for each in question.accounts], reading.at)
