"""The rules in force, and changing them."""

from collections.abc import Sequence

import click

from cli.commands.parameters import RULE_OPTIONS, argument
from cli.commands.reading import Answer, ReadingCommand, given_values
from cli.commands.recording import RecordingCommand
from cli.context import Context
from cli.language import N_, _, with_russian
from cli.output import say, say_json
from cli.parsing.catalogue import summary_of
from cli.presentation.rules import rules_json, rules_lines
from ledger.errors import BadInput
from ledger.text import caseless
from projections import requests
from projections.reading import Reading

_RUSSIAN = {"показать": "show", "принять": "use"}


class RulesGroup(click.Group):
    """`rules` alone, or with anything that is no subcommand, is `rules show`."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, _RUSSIAN.get(caseless(cmd_name), caseless(cmd_name)))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(_("Commands")):
            formatter.write_dl(
                [(with_russian(name, word), summary_of(self.commands[name])) for word, name in _RUSSIAN.items()]
            )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        explicit = args and (args[0] in ctx.help_option_names or self.get_command(ctx, args[0]))
        return super().parse_args(ctx, args if explicit else ["show", *args])


def _in_force(reading: Reading, _table: Context, options: Sequence[str] = ()) -> Answer:
    if options:
        raise BadInput(
            "option_without_rules",
            "An option belongs to a rule set. Name the set too.",
            remedies=["rules show e5e --option quick-short"],
        )
    rules = reading.rules()
    return Answer(lambda: rules_lines(rules, {}), lambda: rules_json(rules, {}))


class ShowCommand(ReadingCommand):
    """A rule set that is named needs no campaign."""

    def invoke(self, ctx: click.Context) -> int:
        given = given_values(self, ctx)
        if "rules" not in given:
            return super().invoke(ctx)
        if given.keys() & {"at", "known_at"}:
            raise BadInput("rules_have_no_time", "--at and --known-at are for the campaign's own rules. Name no set.")
        from projections.engine.rules.loading import load_rules, options_of

        rules, offered = load_rules(given["rules"], given.get("options", ())), options_of(given["rules"])
        if given.get("as_json"):
            say_json(rules_json(rules, offered))
        else:
            say(rules_lines(rules, offered))
        return 0


rules_command = RulesGroup("rules", help=N_("Show the rules as we play them, or change them."))
rules_command.add_command(
    ShowCommand(
        "show",
        _in_force,
        N_("Show the rules as we play them.\n\nName a rule set or a file to read that one, and its options."),
        [argument("rules", "[SET|FILE]", required=False), RULE_OPTIONS],
    )
)
rules_command.add_command(
    RecordingCommand(
        requests.RulesUse,
        N_("Play by other rules from this time on.\n\nThe past stays as it was played."),
        [argument("rules", "SET|FILE"), RULE_OPTIONS],
    )
)
