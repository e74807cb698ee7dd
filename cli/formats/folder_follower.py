"""Keeps importing a game while it runs. A surface runs `follow` in a thread, or in its own until it is interrupted."""

import threading
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from cli.formats.importing import import_into
from ledger.errors import BadInput, LedgerError
from projections.campaign import Campaign
from projections.imports.import_result import ImportResult
from projections.imports.vtt.find_game import read_game, root_of, stamp_of
from projections.imports.vtt.game_files import Folder
from projections.imports.vtt.game_import_result import FollowMode

SECONDS_BETWEEN_LOOKS = 1.0
# A game that never pauses is still read, and a failure or waiting hit dice are tried again, after so many looks.
_LOOKS_OF_PATIENCE = 10


def folder_to_follow(path: str | Path) -> Path:
    """Raises BadInput for anything but a game's own folder, or a file in it."""
    if root := root_of(Path(path)):
        return root
    raise BadInput(
        "cannot_follow",
        "{path} is not the folder of a Foundry world or a Fantasy Grounds campaign, and only those can be followed.",
        path=str(path),
    )


def follow(
    campaign: Campaign,
    path: str | Path,
    stop: threading.Event,
    told: Callable[[ImportResult | LedgerError], None],
    party: Sequence[str] = (),
    *,
    by: str = "",
    encoding: str = "",
    seconds: float = SECONDS_BETWEEN_LOOKS,
) -> None:
    """Imports at once, and then whatever the game adds, until `stop` is set.

    `told` hears of the first import, and of each later one that records something. An error in the first is told and
    ends it. A later one is told only if it lasts, since a game may be caught in the middle of writing, and then once.
    """

    def imported(*, continues: bool) -> ImportResult:
        record = read_game(Folder.on_disk(root), encoding)
        return import_into(campaign, [record], by=by, party=party, following=FollowMode(continues))

    try:
        root = folder_to_follow(path)
        read: Hashable = stamp_of(root)
        result = imported(continues=False)
    except LedgerError as error:
        told(error)
        return
    told(result)
    seen, looks, failures = read, 0, 0
    while not stop.wait(seconds):
        before, seen = seen, stamp_of(root)
        is_unfinished = failures or result.games[0].waiting
        looks = looks + 1 if seen != read or is_unfinished else 0
        # One change is several writes, to the sheet and to the chat, so it is read once they have paused.
        if not (seen == before != read or looks >= _LOOKS_OF_PATIENCE):
            continue
        read, looks = seen, 0
        try:
            result, failures = imported(continues=True), 0
        except LedgerError as error:
            failures += 1
            if failures == 2:
                told(error)
        else:
            if result.last >= result.first:
                told(result)
