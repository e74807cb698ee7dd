"""The Python API. The terminal, the prompt and the page reach a campaign only through it.

Its methods import what only they need, so that a command which reads does not wait for recording or the importers.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from ledger.errors import BadInput, LedgerError
from ledger.game_order import Position
from ledger.store import Store, store_at
from ledger.store.backup import back_up
from ledger.store.read_model import ReadModel
from ledger.store.sqlite_file import FileStore
from projections.engine.name_lookup import PARTY, Who
from projections.queries.status import Status
from projections.reading import Reading
from projections.snapshots import transactions

if TYPE_CHECKING:
    from projections.imports.import_result import ImportResult
    from projections.imports.importer import Archive, Importable
    from projections.imports.pipeline import ImportOptions
    from projections.outcome import Outcome
    from projections.queries.editable_story import StoryPart
    from projections.queries.verify import Verification
    from projections.queries.versions import Dispute
    from projections.recording.draft_changes import Draft
    from projections.recording.draft_trial import TriedDraft
    from projections.recording.drafts import DraftResult
    from projections.recording.editing.editor import EditResult
    from projections.recording.editing.lines import EditedLine
    from projections.recording.transaction import Transaction
    from projections.requests import Request

T = TypeVar("T")


class Campaign:
    """A campaign file, or a `postgresql://` address. Each call is one transaction, so threads may share one object."""

    def __init__(self, place: str | Path | Store) -> None:
        self.store = store_at(place) if isinstance(place, str | PurePath) else place

    def __str__(self) -> str:
        return str(self.store)

    @property
    def path(self) -> Path:
        """The campaign's file. For a campaign on a server, it is this computer's mirror."""
        return self.store.path

    @property
    def name(self) -> str:
        """What the file or the server calls it."""
        return self.store.name

    @property
    def is_shared(self) -> bool:
        return not isinstance(self.store, FileStore)

    @classmethod
    def in_file(cls, path: str | Path) -> "Campaign":
        """The campaign in this file, even if its path looks like a server's address."""
        return cls(FileStore(Path(path)))

    def called(self, name: str) -> "Campaign":
        """The place for a new campaign of this name, if this one leaves the name open."""
        return Campaign(self.store.called(name))

    @classmethod
    def create(
        cls,
        path: str | Path,
        rules: str | Path,
        options: Sequence[str] = (),
        *,
        start: str | int | None = None,
        calendar: str | None = None,
    ) -> "Campaign":
        from projections.requests import New

        campaign = cls(path)
        campaign.record(New(campaign.store.name, rules, tuple(options), start, calendar))
        return campaign

    def exists(self) -> bool:
        return self.store.exists()

    def stamp(self) -> Hashable:
        """A value that changes whenever anything is recorded. It is cheap to ask for."""
        return self.store.stamp()

    def head_hash(self) -> str:
        return transactions.inspect(self.store, lambda model: model.entries.head_hash)

    def record(self, request: "Request", *, previewed: "Outcome | None" = None, dry_run: bool = False) -> "Outcome":
        """Appends one entry. With `previewed`, exactly the one which that preview showed, unless it is stale."""
        outcome = self._recording(
            lambda transaction: transaction.record(request, previewed),
            request.command == "new",
            dry_run,
            together=False,
        )
        outcome.recorded = not dry_run
        return outcome

    def preview(self, request: "Request", *, rolled_as: "Outcome | None" = None) -> "Outcome":
        """What `record` would do. With `rolled_as`, the same dice show what they showed in that earlier preview."""
        return self._recording(
            lambda transaction: transaction.record(request, rolled_as=rolled_as),
            request.command == "new",
            True,
            together=False,
        )

    def batch(
        self,
        work: "Callable[[Transaction], T]",
        *,
        new: bool = False,
        dry_run: bool = False,
        together: bool = True,
    ) -> T:
        """Records all that `work` adds, or nothing if it raises. With `together`, one bare undo takes it all back.

        `work` is called a second time if the first finds that the stored state needs rebuilding.
        """
        return self._recording(work, new, dry_run, together=together)

    def run(self, requests: "Iterable[Request]", *, dry_run: bool = False) -> range:
        """A batch of requests. Returns their entry numbers."""
        listed = list(requests)

        def work(transaction: "Transaction") -> range:
            for request in listed:
                transaction.add(request)
            return range(transaction.first, transaction.last + 1)

        return self.batch(work, new=bool(listed) and listed[0].command == "new", dry_run=dry_run)

    def compare_accounts(
        self, accounts: "Sequence[Sequence[Request]]", at: str | int | Position | None = None
    ) -> "Dispute":
        """The record beside other accounts of what happened, up to a game time. Nothing is written.

        It is for the GM's eyes. To adopt an account with the dice that it showed, `run` its version's requests.
        """
        from projections.recording.version_comparison import compare_accounts

        return compare_accounts(lambda work: transactions.write(self.store, work, keep=False), accounts, at)

    def try_draft(self, draft: "Draft", ask: "Callable[[Reading, TriedDraft], T]") -> T:
        """Calls `ask` with the campaign as a draft would leave it, and with the draft as tried. Nothing is written.

        The rules refuse no change: one that they forbid has a problem. The reading is good only until `ask` returns.
        """
        from projections.recording.draft_trial import try_draft

        return try_draft(lambda work: self.batch(work, dry_run=True), draft, ask)

    def record_draft(self, tried: "TriedDraft") -> "DraftResult":
        """Records what `try_draft` showed, as one step. If anyone has written since, it is refused as stale."""
        from projections.recording.draft_trial import record_draft

        return self.batch(lambda transaction: record_draft(transaction, tried))

    def edit(
        self,
        part: "StoryPart",
        lines: "Sequence[EditedLine]",
        *,
        by: str = "",
        yes: bool = False,
        previewed: "EditResult | None" = None,
    ) -> "EditResult":
        """Makes a part from `seen().story()` read as these lines, in one step.

        `yes` accepts a death in hindsight. So does `previewed`, which records what that preview showed, unless stale.
        """
        from projections.recording.editing.editor import record_edit

        result = self.batch(lambda transaction: record_edit(transaction, part, lines, by, yes, previewed))
        result.recorded = bool(result.draft.entries)
        return result

    def preview_edit(
        self, part: "StoryPart", lines: "Sequence[EditedLine]", *, rolled_as: "EditResult | None" = None
    ) -> "EditResult":
        """What `edit` would do. With `rolled_as`, the same dice show what they showed in that earlier preview."""
        from projections.recording.editing.editor import apply_edit

        return self.batch(lambda transaction: apply_edit(transaction, part, lines, "", rolled_as), dry_run=True)

    def remedies(self, refusal: LedgerError) -> "list[tuple[str, Request]]":
        """Requests that would be recorded now, each with a code that says how it helps."""
        from projections.recording.remedy_checks import working_remedies

        return working_remedies(refusal, self._tried, self.status)

    def import_files(
        self,
        *paths: str | Path,
        by: str = "",
        yes: bool = False,
        previewed: "ImportResult | None" = None,
        dry_run: bool = False,
        party: Sequence[str] = (),
        keep: Sequence[str] = (),
        encoding: str = "",
        translate: Callable[[str], str] = str,
    ) -> "ImportResult":
        """Imports sheets, logs, games from online tables, or a copy of the campaign: all of it, or none.

        Raises ConsentRequired, unless `yes` consents to anything, or `previewed` to what that showed. If anyone has
        written since that preview, it is refused with the code `stale_preview`.

        A game or a copy starts the campaign, if there is none yet. `party` chooses among those in a game. `keep` says
        which side stands where a copy conflicts with this one; consent without it keeps ours. `translate` puts the
        notes that the import stores, such as "dead on the sheet", into another language.
        """
        from projections.imports.file_reading import read_paths
        from projections.imports.importer import Archive
        from projections.imports.pipeline import ImportOptions

        options = ImportOptions(
            by=by, yes=yes, previewed=previewed, dry_run=dry_run, party=party, keep=keep, translate=translate
        )
        with read_paths(paths, encoding, translate) as contents:
            match contents:
                case [Archive() as archive] if restored := self.restore_unless_diverged(archive, options):
                    return restored
            return self.import_contents(contents, options)

    def import_contents(self, contents: "Sequence[Importable]", options: "ImportOptions") -> "ImportResult":
        """Imports files that have been read already, in one step that a bare undo takes back. A copy is merged."""
        from projections.imports.pipeline import check_options, record_import, starting_request

        check_options(contents, options)
        start = starting_request(contents, self.name, options.by)
        if start and self.exists():
            start = None
        return self.batch(
            lambda transaction: record_import(transaction, contents, options, start),
            new=start is not None,
            dry_run=options.dry_run,
        )

    def restore_unless_diverged(self, archive: "Archive", options: "ImportOptions") -> "ImportResult | None":
        """Starts the campaign from a copy, or continues it from an export, with the same hashes.

        Returns None, and writes nothing, if the copy has to be merged instead.
        """
        from projections.imports.pipeline import restore_archive

        if self.exists() and not archive.is_export:
            return None
        try:
            return self._restoring(lambda model: restore_archive(model, archive, options), options.dry_run)
        except BadInput as error:
            if error.code == "other_history":
                return None
            raise

    def restore(
        self, archive: BinaryIO, *, dry_run: bool = False, done: Callable[[int], object] | None = None
    ) -> range:
        """Imports a JSONL export: as a new campaign, or as the continuation of this one. Returns the entries added.

        `done` is told, now and then, how many bytes have been read.
        """
        from projections.imports.jsonl_restore import restore

        return self._restoring(lambda model: restore(model, archive, done), dry_run)

    def seen(self, at: str | int | None = None, known_at: int | None = None, *, players: bool = False) -> "Reading":
        """The campaign up to a game time, as the ledger stood after an entry, or as the players may see it."""
        return Reading(lambda work: transactions.read(self.store, work), at, known_at, players)

    def verify(self, known_at: int | None = None) -> "Verification":
        """Checks the chain, the numbering, each entry's schema, and the stored state against a replay."""
        from projections.queries.verify import verify

        return verify(self.store, known_at)

    def backup(self, path: str | Path, *, overwrite: bool = False) -> int:
        """Copies the campaign to a file, as it stands at one moment. Returns how many entries the copy holds."""

        def copy(model: ReadModel) -> int:
            back_up(model.entries, Path(path), overwrite=overwrite)
            return model.entries.head

        if Path(path).resolve() == self.path.resolve():
            raise BadInput(
                "protected_file", "{path} is a folder or the campaign itself. Choose another name.", path=path
            )
        return transactions.inspect(self.store, copy)

    def status(self, who: Who = PARTY) -> Status:
        return self.seen().status(who)

    def _restoring(self, work: Callable[[ReadModel], T], dry_run: bool) -> T:
        transaction = transactions.write if self.exists() else transactions.create
        return transaction(self.store, work, keep=not dry_run)

    def _tried(self, *requests: "Request") -> "list[Outcome]":
        return self.batch(lambda transaction: list(map(transaction.record, requests)), dry_run=True, together=False)

    def _recording(self, work: "Callable[[Transaction], T]", new: bool, dry_run: bool, *, together: bool) -> T:
        from projections.recording.transaction import Transaction

        def transact(model: ReadModel) -> T:
            transaction = Transaction(model, together=together)
            result = work(transaction)
            if not transaction.last:
                raise BadInput("nothing_recorded", "There is nothing to start the campaign with. Begin with new.")
            transaction.finish()
            return result

        return (transactions.create if new else transactions.write)(self.store, transact, keep=not dry_run)
