"""Sheets and logs into a campaign, told apart by their content. One undo takes back all that came together."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from cli.formats.log_import import ImportedLog, record_log
from cli.formats.logs.rows import Log, read_log
from cli.formats.sheet_import import ImportedSheet, record_sheets
from cli.formats.sheets import SheetReading, sheets_in
from ledger.errors import BadInput, Refused
from ledger.json_file import parse_json
from projections.campaign import Campaign
from projections.engine.trace import Finding
from projections.info import CampaignInfo
from projections.queries.differences import Difference, differences
from projections.recording.transaction import Transaction

Brought = SheetReading | Log

# Either may follow a byte order mark, and be in UTF-16.
_JSON = re.compile(rb'[\s\0\xef\xbb\xbf\xff\xfe]*(?:\{|\[[\s\0]*[\[\]{"])')
_ARCHIVE_MARKS = (b'"new.v1"', b'"recorded"')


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


def is_archive(path: Path, first_line: bytes) -> bool:
    marked = _JSON.match(first_line) and b'"entry"' in first_line and any(map(first_line.__contains__, _ARCHIVE_MARKS))
    return bool(marked) or (path.suffix.lower() in (".jsonl", ".ndjson") and b'"jsonType"' not in first_line)


def brought_in(content: bytes, path: Path) -> list[Brought]:
    """`path` only names the file in messages."""
    if is_archive(path, content.partition(b"\n")[0]):
        raise archive_not_alone(path)
    if _JSON.match(content) or path.suffix.lower() == ".json":
        return [*sheets_in(parse_json(content, path), path)]
    return [read_log(content, path)]


def archive_not_alone(path: Path) -> BadInput:
    return BadInput("archive_not_alone", "{path} is a whole campaign. Import it by itself, in a terminal.", path=path)


def import_into(
    campaign: Campaign,
    brought: Sequence[Brought],
    *,
    by: str = "",
    yes: bool = False,
    dry_run: bool = False,
    done: Callable[[int], object] = lambda rows: None,
) -> Import:
    """Sheets come first, so that a log can name their characters. `yes` accepts a death in hindsight."""

    def work(transaction: Transaction) -> Import:
        sheets = record_sheets(transaction, [each for each in brought if isinstance(each, SheetReading)], by)
        earlier = transaction.history()
        before, known = earlier.latest, {_subject(finding) for finding in earlier.findings()}
        logs = [record_log(transaction, each, by, done) for each in brought if isinstance(each, Log)]
        today = transaction.history()
        if (deaths := [key for log in logs for key in log.deaths]) and not (yes or dry_run):
            names = ", ".join(map(today.info.name, dict.fromkeys(deaths)))
            raise Refused(
                "dies_in_hindsight", "This would leave {names} dead. Give {field.yes} if that is meant.", names=names
            )
        changes = differences(before, before.state.now, today.latest, today.now)
        problems = [finding for finding in today.findings() if finding.problem and _subject(finding) not in known]
        return Import(transaction.first, transaction.last, not dry_run, today.info, sheets, logs, changes, problems)

    return campaign.batch(work, dry_run=dry_run)


def _subject(finding: Finding) -> tuple[int, str, str]:
    return finding.entry, finding.who, finding.code
