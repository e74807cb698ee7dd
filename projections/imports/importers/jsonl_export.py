"""A JSONL export."""

from projections.imports.importer import Archive, Importer, SourceFile

_MARKS = (b'"new.v1"', b'"recorded"')


def _identify(source: SourceFile) -> bool:
    line = source.opening().partition(b"\n")[0]
    is_marked = source.opens_like_json() and b'"entry"' in line and any(mark in line for mark in _MARKS)
    return is_marked or (source.path.suffix.lower() in (".jsonl", ".ndjson") and b'"jsonType"' not in line)


IMPORTER = Importer(_identify, lambda source: [Archive(source.path, source.file)], rank=1)
