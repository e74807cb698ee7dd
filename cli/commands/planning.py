"""Looking ahead to the next rests."""

from cli.commands.parameters import flag, names_option, who
from cli.commands.reading import Answer, ReadingCommand
from cli.context import Context
from cli.language import N_
from cli.presentation.plan import plan_json, plan_lines
from projections.engine.names import PARTY
from projections.reading import Reading


def _plan(reading: Reading, table: Context, who: str = PARTY, unsafe: bool = False, tended: str = "") -> Answer:
    found = reading.plan(who, unsafe=unsafe, tended=tended)
    return Answer(lambda: plan_lines(found, table.prefix), lambda: plan_json(found))


plan_command = ReadingCommand(
    "plan",
    _plan,
    N_(
        "Show what each rest would give, and the shortest way back to health.\n\n"
        "Fit means full HP and hit dice, and no exhaustion, drain, wound or injury. Nothing is recorded."
    ),
    [
        who(required=False),
        flag("--unsafe", N_("The place is not safe.")),
        names_option("--tended", N_("Those tended with a healer's kit.")),
    ],
)
