"""The one way from what files hold into a campaign, for the terminal, the prompt, the page and Python."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from ledger.errors import BadInput
from ledger.store.read_model import ReadModel
from projections import requests
from projections.imports.import_result import ConsentRequired, ImportedCopy, ImportResult
from projections.imports.importer import Archive, Importable, LogFile
from projections.imports.jsonl_restore import restore
from projections.imports.log_import import record_log
from projections.imports.merge.merger import merge
from projections.imports.messages import Translate, translating
from projections.imports.sheet_import import record_sheets
from projections.imports.sheets import SheetReading
from projections.imports.vtt.game_import_result import FollowMode
from projections.imports.vtt.game_record import GameRecord
from projections.imports.vtt.record_game import record_game
from projections.recording.acceptance_checks import check_not_stale
from projections.recording.transaction import Transaction
from projections.recording.writer import Writer


class ImportOptions(Struct, kw_only=True):
    """How to import. `Campaign.import_files` describes the fields that it shares.

    `done` is told how many rows or messages have been gone through. `following` is for a game that is still running.
    """

    by: str = ""
    yes: bool = False
    previewed: ImportResult | None = None
    dry_run: bool = False
    party: Sequence[str] = ()
    keep: Sequence[str] = ()
    following: FollowMode | None = None
    translate: Translate = str
    done: Callable[[int], object] = lambda count: None


def check_options(contents: Sequence[Importable], options: ImportOptions) -> None:
    """Refuses files that cannot be imported together, and options that are for none of them."""
    archive = _archive_in(contents)
    if archive and len(contents) > 1:
        raise BadInput("archive_not_alone", "{path} is a whole campaign. Import it by itself.", path=archive.path)
    if options.keep and not archive:
        raise BadInput("keep_without_copy", "{field.keep} is for another copy of the campaign. Leave it out.")
    if options.party and not _games_in(contents):
        raise BadInput(
            "party_without_game", "{field.party} is for a game from Foundry VTT or Fantasy Grounds. Leave it out."
        )


def starting_request(contents: Sequence[Importable], name: str, by: str) -> requests.New | None:
    """The request that starts a campaign for these files. Only a game says which rules it is played by."""
    games = _games_in(contents)
    return requests.New(name, games[0].rules, by=by) if games else None


def record_import(
    transaction: Transaction, contents: Sequence[Importable], options: ImportOptions, start: requests.New | None
) -> ImportResult:
    """Records the contents, after `start` if the campaign is new. Raises ConsentRequired where consent is lacking."""
    previous_hash, previewed = transaction.head_hash, options.previewed
    if previewed:
        check_not_stale(previewed.previous_hash, previous_hash)
    if start:
        transaction.add(start)
    with translating(options.translate):
        result = _record_contents(transaction, contents, options, previous_hash)
    # Dice in a log are rolled anew, and may kill someone whom the preview spared.
    consents = options.yes or (previewed is not None and set(result.deaths) <= set(previewed.deaths))
    if result.needs_consent and not (consents or options.dry_run):
        raise ConsentRequired(result)
    result.recorded = not options.dry_run
    return result


def restore_archive(model: ReadModel, archive: Archive, options: ImportOptions) -> ImportResult:
    """Appends a copy's further entries as they are, hashes included. `options.done` is told of bytes."""
    previous_hash = model.entries.head_hash
    if options.previewed:
        check_not_stale(options.previewed.previous_hash, previous_hash)
    added = restore(model, archive.file, options.done)
    info = Writer(model, together=False).info
    return ImportResult(added.start, added.stop - 1, not options.dry_run, info, [], [], [], [], previous_hash)


def _record_contents(
    transaction: Transaction, contents: Sequence[Importable], options: ImportOptions, previous_hash: str
) -> ImportResult:
    by, done = options.by, options.done
    records, archive = _games_in(contents), _archive_in(contents)
    readings = [each for each in contents if isinstance(each, SheetReading)]
    log_files = [each for each in contents if isinstance(each, LogFile)]
    if not (readings or records or archive or transaction.info.names):
        readings = next(filter(None, (each.party() for each in log_files)), [])
    # Sheets come first, so that a log can name their characters.
    sheets = record_sheets(transaction, readings, by)
    changes_since = transaction.watch()
    games = [record_game(transaction, each, options.party, by, options.following, done) for each in records]
    logs = [record_log(transaction, each, by, done) for each in log_files]
    copy = ImportedCopy(archive.path, merge(transaction.writer, archive.file, options.keep, by)) if archive else None
    differences, problems = changes_since()
    first, last, info = transaction.first, transaction.last, transaction.info
    return ImportResult(first, last, False, info, sheets, logs, differences, problems, previous_hash, games, copy)


def _games_in(contents: Sequence[Importable]) -> list[GameRecord]:
    return [each for each in contents if isinstance(each, GameRecord)]


def _archive_in(contents: Sequence[Importable]) -> Archive | None:
    return next((each for each in contents if isinstance(each, Archive)), None)
