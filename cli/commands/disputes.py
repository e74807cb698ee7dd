"""Settling disputes: reconcile, compare and verify."""

import click

from cli.commands.parameters import RULE_OPTIONS, argument, flag
from cli.commands.reading import Answer, ReadingCommand
from cli.context import Context
from cli.language import N_
from cli.output import warn
from ledger.numbers import entry_number
from projections.reading import Reading


def _reconcile(reading: Reading, table: Context, entry: str, everything: bool = False) -> Answer:
    from cli.presentation.reconcile import reconcile_json, reconcile_lines, verdict_lines

    report = reading.reconcile(entry_number(entry))

    def as_json() -> object:
        # The JSON is a bare list, which has no place to say what is unexplained or was not searched.
        warn(verdict_lines(report, table.prefix))
        return reconcile_json(report, table.prefix)

    return Answer(lambda: reconcile_lines(report, table.prefix, everything=everything), as_json)


def _compare(reading: Reading, table: Context, rules: str = "", options: tuple[str, ...] = ()) -> Answer:
    from cli.presentation.compare import compare_json, compare_lines

    comparison = reading.compare(rules, options)
    return Answer(lambda: compare_lines(comparison), lambda: compare_json(comparison))


def _verify(reading: Reading, table: Context) -> Answer:
    from cli.presentation.verify import verify_json, verify_lines

    given = click.get_current_context().params
    result = table.campaign.verify(None if given["known_at"] is None else entry_number(given["known_at"]))
    if result.ok and given["at"] is not None:
        # The chain runs in the order of recording, so game time narrows nothing; a mistyped one is still an error.
        reading.now()
    return Answer(lambda: verify_lines(result), lambda: verify_json(result), 0 if result.ok else 1)


reconcile_command = ReadingCommand(
    "reconcile",
    _reconcile,
    N_(
        "Find the corrections that would make a claim hold.\n\n"
        "N is an entry made with claim. Nothing is changed: each suggestion is a command for you to type."
    ),
    [argument("entry", "N"), flag("--all everything", N_("List the less likely suggestions too."))],
)
compare_command = ReadingCommand(
    "compare",
    _compare,
    N_(
        "Show the same history under other rules, side by side.\n\n"
        "With only --option: the rules in force, with that option added. Example: compare 5e-2014"
    ),
    [argument("rules", "[SET|FILE]", required=False), RULE_OPTIONS],
)
verify_command = ReadingCommand(
    "verify",
    _verify,
    N_(
        "Check that no entry was altered, and print the head hash.\n\n"
        "With --known-at N: the hash as it was after entry N, to compare with an older export."
    ),
)
