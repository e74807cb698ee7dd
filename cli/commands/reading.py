"""What all reading commands share: both clocks, and text or JSON."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import click

from cli.commands.parameters import JSON, option
from cli.context import Context
from cli.language import N_
from cli.output import Line, say, say_json
from ledger.numbers import entry_number
from projections.reading import Reading

CLOCKS = [
    option("--at", "TIME", N_("As things stood at this game time.")),
    option("--known-at", "N", N_("As the ledger stood after entry N.")),
]


class Answer(NamedTuple):
    """Only the form that is asked for gets built."""

    lines: Callable[[], Iterable[Line]]
    json: Callable[[], Any]
    exit_status: int = 0


class ReadingCommand(click.Command):
    """`ask` gets the reading, the table, and those of the command's own parameters that were given."""

    def __init__(
        self, name: str, ask: Callable[..., Answer], help: str, params: Sequence[click.Parameter] = ()
    ) -> None:
        super().__init__(name, params=[*params, *CLOCKS, JSON], help=help)
        self._ask = ask

    def invoke(self, ctx: click.Context) -> int:
        table = ctx.ensure_object(Context)
        given = given_values(self, ctx)
        as_json = given.pop("as_json", False)
        answer = self._ask(reading_of(table, given), table, **given)
        if as_json:
            say_json(answer.json())
        else:
            say(answer.lines())
        return answer.exit_status


def given_values(command: click.Command, ctx: click.Context) -> dict[str, Any]:
    given = {key: value for key, value in ctx.params.items() if value is not None and value != ()}
    for param in command.params:
        if param.name in given and (joiner := getattr(param, "joiner", None)):
            given[param.name] = joiner.join(given[param.name])
    return given


def reading_of(table: Context, given: dict[str, Any], *, players: bool = False) -> Reading:
    """Takes the two clocks out of `given`."""
    known_at = given.pop("known_at", None)
    return table.campaign.seen(
        given.pop("at", None), None if known_at is None else entry_number(known_at), players=players
    )
