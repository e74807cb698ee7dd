"""Another copy of the campaign, as its own file."""

from io import BytesIO

from projections.campaign_info import SUFFIX
from projections.imports.importer import Archive, Importer, SourceFile
from projections.imports.merge.copy_reader import export_of_copy

_SQLITE = b"SQLite format 3\0"


def _identify(source: SourceFile) -> bool:
    return source.opening().startswith(_SQLITE) or source.path.suffix.lower() == SUFFIX


def _extract(source: SourceFile) -> list[Archive]:
    lines = export_of_copy(source.file, source.path, is_on_disk=source.is_on_disk)
    return [Archive(source.path, BytesIO(lines), is_export=False)]


IMPORTER = Importer(_identify, _extract, rank=-1)
