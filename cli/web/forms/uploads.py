"""Files that the browser has sent."""

from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from flask import request

from cli.formats.importing import brought_in
from cli.web.expiring_store import Memory
from ledger.errors import BadInput
from projections.imports.importer import Importable


class Upload(NamedTuple):
    """`path` only names it."""

    path: Path
    content: bytes
    encoding: str = ""

    def brought(self) -> list[Importable]:
        return brought_in(self.content, self.path, self.encoding)


# Those that wait for a campaign to go into. Each may be large.
KEPT: Memory[list[Upload]] = Memory(2)


def uploads() -> list[Upload]:
    # Some browsers send the whole path.
    files = filter(None, request.files.getlist("sheets"))
    sent = [Upload(Path(PureWindowsPath(file.filename or "").name), file.read()) for file in files]
    if found := sent or KEPT.get(request.form.get("kept", "")):
        encoding = request.form.get("encoding", "").strip()
        return [each._replace(encoding=encoding or each.encoding) for each in found]
    raise BadInput("no_upload", "No file is chosen. Choose one, and try again.")
