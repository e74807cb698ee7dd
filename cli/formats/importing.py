"""The one path from files into a campaign, for the terminal, the prompt, the page and the API.

    brought = brought_in(content, path)  # For each file; put them in one list.
    try:
        result = import_into(campaign, brought)
    except NeedsConsent as refusal:
        show(import_lines(refusal.preview, prefix, footer=False))
        result = import_into(campaign, brought, previewed=refusal.preview)  # Once the GM has agreed.

`brought` can be kept and used again. With `dry_run`, the result is the preview whether or not it needs consent.
"""

import re
from collections.abc import Callable, Sequence
from importlib import import_module
from io import BytesIO
from operator import attrgetter, itemgetter
from pathlib import Path
from pkgutil import iter_modules
from typing import NamedTuple

from msgspec import Struct

from cli.language import _
from cli.lines import command_line
from ledger.clock import time_text
from ledger.errors import BadInput, LedgerError, Refused
from projections import requests
from projections.campaign import Campaign
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding
from projections.imports import importers
from projections.imports.importer import Archive, BadRow, Brought, Chronicle, Importer, Source
from projections.imports.merge.merger import Merged
from projections.imports.sheet_import import ImportedSheet, record_sheets
from projections.imports.sheets import SheetReading
from projections.imports.sync.source_rows import Account, Dated, Followed, Place
from projections.imports.sync.synchronizer import MOST_BAD_ROWS
from projections.imports.text_decoding import encoding_advice
from projections.imports.vtt.game_record import GameRecord
from projections.imports.vtt.record_game import Following, ImportedGame, record_game
from projections.queries.state_diff import Difference
from projections.recording.acceptance_checks import check_not_stale
from projections.recording.transaction import Transaction

__all__ = ["Brought", "Import", "ImportedLog", "NeedsConsent", "brought_in", "extracted", "import_into"]


class ImportedLog(NamedTuple):
    path: Path
    remarks: list[str]
    followed: Followed


class ImportedCopy(NamedTuple):
    path: Path
    merged: Merged


class Import(Struct):
    """`problems` are those that the logs bring: in their own rows, or in entries that these now precede."""

    first: int
    last: int
    recorded: bool
    info: CampaignInfo
    sheets: list[ImportedSheet]
    logs: list[ImportedLog]
    differences: list[Difference]
    problems: list[Finding]
    previous_hash: str
    games: list[ImportedGame] = []
    copy: ImportedCopy | None = None

    @property
    def deaths(self) -> list[str]:
        """The keys of those who die in hindsight."""
        if self.copy:
            return self.copy.merged.deaths
        return list(dict.fromkeys(key for log in self.logs for key in log.followed.deaths))

    @property
    def has_open_conflicts(self) -> bool:
        return bool(self.copy and not all(conflict.is_chosen for conflict in self.copy.merged.conflicts))

    @property
    def needs_consent(self) -> bool:
        """Making an entry secret is the one change that is made unasked."""
        if self.copy:
            return bool(self.deaths) or self.has_open_conflicts
        logs = [log.followed for log in self.logs]
        return any(log.deaths or log.doubts or not all(change.only_hides for change in log.changes) for log in logs)


class NeedsConsent(Refused):
    """The import would kill someone in hindsight, change earlier entries, or add rows that may not be new."""

    def __init__(self, preview: Import) -> None:
        if preview.deaths:
            names = ", ".join(map(preview.info.name, preview.deaths))
            super().__init__(
                "dies_in_hindsight", "This would leave {names} dead. Give {field.yes} if that is meant.", names=names
            )
        elif preview.has_open_conflicts:
            super().__init__("copies_conflict", "The two copies conflict. Choose a side with {field.keep}.")
        else:
            super().__init__(
                "needs_consent",
                "This changes earlier entries, or adds rows that may not be new. Give {field.yes} if that is meant.",
            )
        self.preview = preview


def brought_in(content: bytes, path: Path, encoding: str = "") -> list[Brought]:
    """`path` names the file in messages, and helps to know a log again."""
    return extracted(Source(Path(path), BytesIO(content), encoding))


def extracted(source: Source) -> list[Brought]:
    modules = (import_module(f"{importers.__name__}.{module.name}") for module in iter_modules(importers.__path__))
    every: list[Importer] = sorted((module.IMPORTER for module in modules), key=attrgetter("rank"))
    return list(next(importer for importer in every if importer.identify(source)).extract(source))


def import_into(
    campaign: Campaign,
    brought: Sequence[Brought],
    *,
    by: str = "",
    yes: bool = False,
    previewed: Import | None = None,
    dry_run: bool = False,
    done: Callable[[int], object] = lambda rows: None,
    party: Sequence[str] = (),
    following: Following | None = None,
    keep: Sequence[str] = (),
) -> Import:
    """Records all of it or none, and one bare undo takes it back. Sheets come first, so that a log can name them.

    Raises NeedsConsent, unless `yes` consents to anything, or `previewed` to what that showed. If anyone has written
    since that preview, it is refused with the code `stale_preview`.

    `party` chooses among those in a game from an online table. Such a game starts the campaign, if there is none yet.
    `keep` chooses where another copy of the campaign conflicts with this one; consent without it keeps ours.
    """
    archive = next((each for each in brought if isinstance(each, Archive)), None)
    if archive and len(brought) > 1:
        raise BadInput("archive_not_alone", "{path} is a whole campaign. Import it by itself.", path=archive.path)
    if keep and not archive:
        raise BadInput("keep_without_copy", "{field.keep} is for another copy of the campaign. Leave it out.")

    records = [each for each in brought if isinstance(each, GameRecord)]
    if party and not records:
        raise BadInput(
            "party_without_game", "{field.party} is for a game from Foundry VTT or Fantasy Grounds. Leave it out."
        )
    is_new = bool(records) and not campaign.exists()

    def work(transaction: Transaction) -> Import:
        start = transaction.head_hash
        if previewed:
            check_not_stale(previewed.previous_hash, start)
        if is_new:
            transaction.add(requests.New(campaign.name, records[0].rules, by=by))
        readings = [each for each in brought if isinstance(each, SheetReading)]
        if not (readings or records or archive or transaction.info.names):
            readings = next(filter(None, (each.party() for each in brought if isinstance(each, Chronicle))), [])
        sheets = record_sheets(transaction, readings, by)
        effects = transaction.watch()
        games = [record_game(transaction, each, party, by, following, done) for each in records]
        logs = [_followed(transaction, each, by, done) for each in brought if isinstance(each, Chronicle)]
        copy = ImportedCopy(archive.path, transaction.merge(archive.file, keep, by)) if archive else None
        result = Import(
            transaction.first, transaction.last, False, transaction.info, sheets, logs, *effects(), start, games, copy
        )
        # Dice in a log are rolled anew, and may kill someone whom the preview spared.
        consents = yes or (previewed is not None and set(result.deaths) <= set(previewed.deaths))
        if result.needs_consent and not (consents or dry_run):
            raise NeedsConsent(result)
        result.recorded = not dry_run
        return result

    return campaign.batch(work, new=is_new, dry_run=dry_run)


def _followed(transaction: Transaction, log: Chronicle, by: str, done: Callable[[int], object]) -> ImportedLog:
    rows: list[Dated] = []
    bad: list[tuple[Place, LedgerError]] = []
    remarks: list[str] = []
    for item in log.read(transaction.info):
        if isinstance(item, Dated):
            rows.append(item)
        elif isinstance(item, BadRow):
            bad.append(item)
            if len(bad) >= MOST_BAD_ROWS:
                raise _refusal(log, bad)
        else:
            remarks.append(item)
    lines: dict[int, str] = {}

    def typed(row: Dated) -> str:
        line = lines.get(id(row.request)) or lines.setdefault(id(row.request), command_line(row.request))
        return line if isinstance(row.request, requests.Spend) else f'{line} --at "{time_text(row.minute)}"'

    # A browser numbers the copies that it downloads.
    name = re.sub(r" ?\(\d+\)$", "", log.path.stem)
    followed = transaction.follow(Account(name, rows, log.marks_secrets), by, typed, done)
    if bad := bad + followed.bad_rows:
        raise _refusal(log, bad[:MOST_BAD_ROWS])
    return ImportedLog(log.path, remarks, followed)


def _refusal(log: Chronicle, bad: list[tuple[Place, LedgerError]]) -> BadInput:
    refusal = BadInput("bad_rows", "Nothing was imported. Mend these rows of {path}:", path=log.path)
    if len(bad) >= MOST_BAD_ROWS:
        refusal = BadInput(
            "bad_rows",
            "Nothing was imported. Checking stopped after these {count} bad rows of {path}:",
            path=log.path,
            count=MOST_BAD_ROWS,
        )
    causes = [(_("Row {row}").format(row=place), error) for place, error in sorted(bad, key=itemgetter(0))]
    refusal.causes = causes + encoding_advice(log.path, log.encoding, (error for _place, error in bad))
    return refusal
