"""What an import has done, and its refusal to go ahead without the GM's consent."""

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ledger.errors import Refused
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding
from projections.imports.log_import import ImportedLog
from projections.imports.merge.merger import MergeResult
from projections.imports.sheet_import import ImportedSheet
from projections.imports.vtt.game_import_result import ImportedGame
from projections.outcome import death_refusal
from projections.queries.state_diff import Difference


class ImportedCopy(NamedTuple):
    """Another copy of the campaign, and what merging it did."""

    path: Path
    merged: MergeResult


class ImportResult(Struct):
    """What an import has recorded, or would record: the entries `first` to `last`, and what each file came to.

    `problems` are those that the logs bring: in their own rows, or in entries that these now precede.
    """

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
        return list(dict.fromkeys(key for log in self.logs for key in log.synced.deaths))

    @property
    def has_open_conflicts(self) -> bool:
        return bool(self.copy and not all(conflict.is_chosen for conflict in self.copy.merged.conflicts))

    @property
    def needs_consent(self) -> bool:
        """Whether the GM has to agree first. Making an entry secret is the one change that is made unasked."""
        if self.copy:
            return bool(self.deaths) or self.has_open_conflicts
        logs = [log.synced for log in self.logs]
        return any(log.deaths or log.doubts or not all(change.only_hides for change in log.changes) for log in logs)


class ConsentRequired(Refused):
    """The import would kill someone in hindsight, change earlier entries, or add rows that may not be new."""

    def __init__(self, preview: ImportResult) -> None:
        if preview.deaths:
            death = death_refusal(map(preview.info.name, preview.deaths))
            super().__init__(death.code, death.template, **death.data)
        elif preview.has_open_conflicts:
            super().__init__("copies_conflict", "The two copies conflict. Choose a side with {field.keep}.")
        else:
            super().__init__(
                "needs_consent",
                "This changes earlier entries, or adds rows that may not be new. To go ahead, add {field.yes}.",
            )
        self.preview = preview
