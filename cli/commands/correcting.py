"""Undo, redo, amend and move."""

from typing import Any

from cli.commands.parameters import Words, argument, names_option, option
from cli.commands.recording import PLACING, RecordingCommand
from cli.language import N_
from cli.lines import parse_words
from projections import requests


def _parse_retyped(given: dict[str, Any]) -> None:
    retyped = parse_words(list(given["request"]))
    given["request"] = retyped.request
    # What is said about the recording itself may come at the end of the line.
    lifted = {"dry_run": retyped.dry_run, "as_json": retyped.as_json, "by": retyped.request.by}
    given |= {key: value for key, value in lifted.items() if value}


undo_command = RecordingCommand(
    requests.Undo,
    N_("Take entries back.\n\nWithout N: the newest entry, or the whole run or import that it came with."),
    [
        Words("entries", None, "[N|N..M]...", required=False),
        names_option("--only", N_("Only for these characters.")),
    ],
    placed=False,
)
redo_command = RecordingCommand(
    requests.Redo,
    N_("Restore what was undone.\n\nWithout N: takes back the newest undo."),
    [argument("entry", "[N]", required=False)],
    placed=False,
)
amend_command = RecordingCommand(
    requests.Amend,
    N_("Retype an entry. It keeps its number and place.\n\nExample: amend 7 damage Mira 9"),
    [argument("entry", "N"), Words("request", None, "COMMAND...")],
    placed=False,
    shape=_parse_retyped,
    context_settings={"allow_interspersed_args": False},
)
move_command = RecordingCommand(
    requests.Move,
    N_("Move entries to another time.\n\nLater entries keep their times. Example: move 5..9 --earlier 7h"),
    [
        argument("entries", "N|N..M"),
        *PLACING[:3],
        option("--earlier", "DURATION", N_("Earlier by this much.")),
        option("--later", "DURATION", N_("Later by this much.")),
    ],
    placed=False,
)
