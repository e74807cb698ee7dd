"""The point in history that a command reads: `--at`, `--before`, `--after` and `--known-at`."""

from cli.context import Context
from cli.parsing import read_commands
from ledger.errors import BadInput
from projections.reading import Reading


def reading_of(clocks: read_commands.MomentOptions, context: Context, *, players: bool = False) -> Reading:
    if [clocks.at, clocks.before, clocks.after].count(None) < 2:
        raise BadInput("two_moments", "Give only one of {field.at}, {field.before} and {field.after}.")
    reading = context.campaign.seen(clocks.at, known_at_of(clocks, context, players=players), players=players)
    if clocks.before is not None:
        return reading.before(clocks.before)
    return reading if clocks.after is None else reading.after(clocks.after)


def known_at_of(clocks: read_commands.MomentOptions, context: Context, *, players: bool = False) -> int | None:
    return None if clocks.known_at is None else context.campaign.seen(players=players).last_recorded(clocks.known_at)


def names_a_moment(clocks: read_commands.MomentOptions) -> bool:
    return (clocks.at, clocks.before, clocks.after) != (None, None, None)
