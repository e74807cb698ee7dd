"""The `rules` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import names_a_moment, reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.rules_handout import rules_json, rules_lines
from ledger.errors import BadInput
from projections.engine.rules.loading import load_rules, options_of


def perform(question: read_commands.Rules, context: Context) -> Answer:
    """Shows the campaign's rules, or a named rule set, which needs no campaign."""
    if question.rules and (names_a_moment(question) or question.known_at is not None):
        raise BadInput("rules_have_no_time", "--at and --known-at are for the campaign's own rules. Name no set.")
    if question.options and not question.rules:
        raise BadInput(
            "option_without_rules",
            "An option belongs to a rule set. Name the set too.",
            remedies=[read_commands.Rules("e5e", ("quick-short",))],
        )
    rules = load_rules(question.rules, question.options) if question.rules else reading_of(question, context).rules()
    offered = options_of(question.rules) if question.rules else {}
    return Answer(lambda: rules_lines(rules, offered, with_keys=question.settings), lambda: rules_json(rules, offered))
