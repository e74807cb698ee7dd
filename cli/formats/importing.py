"""Importing for the terminal, the prompt and the page: from bytes, and in the language that the GM is using.

    brought = brought_in(content, path)  # For each file; put them in one list.
    try:
        result = import_into(campaign, brought)
    except NeedsConsent as refusal:
        show(import_lines(refusal.preview, prefix, footer=False))
        result = import_into(campaign, brought, previewed=refusal.preview)  # Once the GM has agreed.

`brought` can be kept and used again. With `dry_run`, the result is the preview whether or not it needs consent.
"""

from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path

from cli.language import _
from projections.campaign import Campaign
from projections.imports.file_reading import read_source
from projections.imports.import_result import ConsentRequired, ImportResult
from projections.imports.importer import Importable, SourceFile
from projections.imports.pipeline import ImportOptions
from projections.imports.vtt.game_import_result import FollowMode


class NeedsConsent(ConsentRequired):
    """Raised by `import_into` when the GM has to agree first. Show them its `preview`."""


def brought_in(content: bytes, path: Path, encoding: str = "") -> list[Importable]:
    """Reads a file's bytes into what can be imported. `path` names it in messages, and helps to know a log again."""
    return read_source(SourceFile(Path(path), BytesIO(content), encoding), _)


def import_into(
    campaign: Campaign,
    brought: Sequence[Importable],
    *,
    by: str = "",
    yes: bool = False,
    previewed: ImportResult | None = None,
    dry_run: bool = False,
    done: Callable[[int], object] = lambda rows: None,
    party: Sequence[str] = (),
    following: FollowMode | None = None,
    keep: Sequence[str] = (),
) -> ImportResult:
    """Imports what `brought_in` has read, with the options of `Campaign.import_files`. May raise NeedsConsent."""
    options = ImportOptions(
        by=by,
        yes=yes,
        previewed=previewed,
        dry_run=dry_run,
        party=party,
        keep=keep,
        following=following,
        translate=_,
        done=done,
    )
    try:
        return campaign.import_contents(brought, options)
    except ConsentRequired as refusal:
        raise NeedsConsent(refusal.preview) from None
