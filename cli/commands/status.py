"""The party's state."""

from cli.commands.parameters import who
from cli.commands.reading import Answer, ReadingCommand
from cli.context import Context
from cli.language import N_
from cli.presentation.status import status_lines
from cli.presentation.status_json import status_json
from projections.engine.names import PARTY
from projections.queries.status import Status
from projections.reading import Reading


def _answer(status: Status, table: Context) -> Answer:
    return Answer(lambda: status_lines(status, table.prefix), lambda: status_json(status))


def _status(reading: Reading, table: Context, who: str = PARTY) -> Answer:
    return _answer(reading.status(who), table)


def _replay(reading: Reading, table: Context, who: str = PARTY) -> Answer:
    return _answer(reading.replay(who), table)


status_command = ReadingCommand("status", _status, N_("Show everyone's state."), [who(required=False)])
replay_command = ReadingCommand(
    "replay", _replay, N_("Show the state, worked out again from entry 1."), [who(required=False)]
)
