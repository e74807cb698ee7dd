"""Bytes into text, for logs and scripts alike."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import BadInput, LedgerError
from ledger.name_matching import shortened

_ENCODINGS = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1251",
    "cp1252",
    "cp866",
    "koi8-r",
    "mac-cyrillic",
]


def encoding_of(content: bytes, given: str) -> str:
    """The one that the GM has given, or else the likeliest. It is empty for what is not text."""
    if given:
        try:
            "a".encode(given)
        except (LookupError, ValueError):
            raise BadInput(
                "unknown_encoding",
                '"{typed}" is not an encoding. Give one such as utf-8, cp1251 or cp1252.',
                typed=shortened(given),
            ) from None
        return given
    import chardet

    # Not just the start: the first letter outside ASCII may come on the last line.
    return chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS)["encoding"] or ""


def is_code_page(encoding: str) -> bool:
    """Whether it is of the kind that can be mistaken for another."""
    return bool(encoding) and not encoding.lower().startswith(("utf", "ascii"))


@contextmanager
def decoding(path: Path, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise BadInput(
            "wrong_encoding",
            "{path} cannot be read as {encoding}. Save it as UTF-8, or name its encoding with {field.encoding}.",
            path=path,
            encoding=encoding,
        ) from None


def encoding_advice(path: Path, encoding: str, errors: Iterable[LedgerError]) -> list[tuple[str, LedgerError]]:
    """One more cause for a refusal, if a word that was not understood may have been misread."""
    if not is_code_page(encoding) or all(str(error.data.get("typed", "")).isascii() for error in errors):
        return []
    advice = BadInput(
        "perhaps_misread",
        "It was read as {encoding}. If its words look wrong, give {field.encoding}, such as cp1251 or cp866.",
        encoding=encoding,
    )
    return [(str(path), advice)]
