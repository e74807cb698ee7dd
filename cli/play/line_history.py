"""The lines typed on earlier evenings.

They are kept in the user's own folder and never beside the campaign, which may be shared with the players.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit.history import History

from cli.output import harmless
from ledger.postgres_address import is_address
from projections.engine.damage_types import option_named

LINES_KEPT = 1_000


class PrivateHistory(History):
    """The prompt's history, in a file for each campaign.

    Without a campaign, or a folder that can be written, it lasts until the prompt is closed.
    """

    def __init__(self, campaign: Path | None) -> None:
        super().__init__()
        self.campaign = campaign

    def append_string(self, string: str) -> None:
        """Does nothing, since answers such as `5` are of no use later. Commands are added by `remember`."""

    def remember(self, line: str) -> None:
        if self.get_strings()[-1:] != [line]:
            super().append_string(line)

    def load_history_strings(self) -> Iterable[str]:
        lines: list[str] = []
        with suppress(OSError, UnicodeError):
            if self.campaign:
                file = _file_for(self.campaign)
                lines = file.read_text("utf-8").splitlines()
                if len(lines) > 2 * LINES_KEPT:
                    _write(file, "w", lines[-LINES_KEPT:])
        return reversed(lines[-LINES_KEPT:])

    def store_string(self, string: str) -> None:
        # On another evening, the up arrow would show it to whoever sees the screen.
        if self.campaign and not is_address(string) and not _holds_secret(string):
            with suppress(OSError, UnicodeError):
                _write(_file_for(self.campaign), "a", [harmless(string)])


def _holds_secret(line: str) -> bool:
    return "secret" in map(option_named, re.findall(r"\w+", line))


def _file_for(campaign: Path) -> Path:
    name = hashlib.sha256(os.fsencode(campaign.resolve())).hexdigest()[:16]
    return user_state_path("restledger", appauthor=False) / "history" / name


def _write(file: Path, mode: str, lines: list[str]) -> None:
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    file.touch(0o600)
    with file.open(mode, encoding="utf-8") as stream:
        stream.writelines(f"{line}\n" for line in lines)
