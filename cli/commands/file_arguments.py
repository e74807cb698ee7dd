"""Opening the files that the GM names."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from shutil import copyfileobj
from typing import BinaryIO

from cli.commands.confirm_prompt import agrees
from cli.language import _
from ledger.errors import BadInput
from ledger.files import opened, scratch_file
from projections.imports.text_decoding import encoding_of


@contextmanager
def rereadable(file: str) -> Iterator[BinaryIO]:
    """Opens a file or `-` for reading more than once.

    A pipe is read to its end first, so that the campaign is never locked while someone types.
    """
    with nullcontext(sys.stdin.buffer) if file == "-" else opened(file) as source:
        if file != "-" and source.seekable():
            yield source
            return
        with scratch_file() as copy:
            copyfileobj(source, copy)
            copy.seek(0)
            yield copy


def check_may_write(path: Path, campaign: Path, *, overwrite: bool) -> None:
    """Raises BadInput unless the path is free, or the GM agrees to replace it. The campaign is never replaced."""
    if not os.path.lexists(path):
        return
    if path.is_dir() or (path.exists() and campaign.exists() and path.samefile(campaign)):
        raise BadInput("protected_file", "{path} is a folder or the campaign itself. Choose another name.", path=path)
    question = _("{path} already exists. Replace it?").format(path=path)
    if not overwrite and not (sys.stdin.isatty() and agrees(question)):
        raise BadInput("file_exists", "{path} already exists. Choose another name, or add --overwrite.", path=path)


def script_encoding(content: bytes, named: str) -> str:
    """The encoding of a file of commands: the `named` one, or one worked out. Raises BadInput if it is not text."""
    encoding = encoding_of(content, named)
    if not encoding:
        raise BadInput("not_a_script", "The file is not text. Save it as plain text, with one command on each line.")
    return encoding
