"""Notes in a folder that the GM writes in too. The ledger's part of a note is marked, and only that is replaced."""

import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from cli.output import harmless
from ledger.errors import BadInput
from ledger.files import written_whole
from ledger.text import caseless

# The front matter that is the ledger's. Any other property is the GM's.
_PROPERTIES = "campaign|session|title|played|from|to|characters|name|level|class|hp|max_hp|life"
_OWN_PROPERTY = re.compile(rf"^(?:{_PROPERTIES}):.*\n(?:[ \t-].*\n)*", re.MULTILINE)
_NOTE = re.compile(
    r"\ufeff?(?:---\r?\n(?P<properties>(?:.*?\n)??)---\r?\n)?(?P<above>.*?)"
    r"<!-- restledger (?P<campaign>\w+) (?P<readers>gm|players) (?P<key>\w+) (?P<digest>\w+) -->"
    r"(?P<body>.*?)(?:<!-- /restledger -->(?P<below>.*))?",
    re.DOTALL,
)
_WINDOWS_DEVICE = re.compile(r"(?i)con|prn|aux|nul|(?:com|lpt)[\d¹²³]")
# With four bytes to a letter, that still fits any file system.
_LONGEST_NAME = 55


class Link(str):
    """A wiki link, which stays one in front matter."""

    __slots__ = ()


Properties = Mapping[str, str | int | list[Link]]


class _Found(NamedTuple):
    path: Path
    note: re.Match[str]

    def part(self, name: str) -> str:
        return self.note[name] or ""

    @property
    def is_edited(self) -> bool:
        """Whether the GM has changed the ledger's part."""
        own = "".join(sorted(_OWN_PROPERTY.findall(self.part("properties"))))
        return _digest(own, self.part("body")) != self.part("digest")

    @property
    def other_properties(self) -> str:
        return _OWN_PROPERTY.sub("", self.part("properties"))


def file_name(text: str) -> str:
    """One that Windows allows, and that means nothing to a wiki link or to Markdown."""
    words = re.findall(r"(?:[^\W_]|['(),-])+", unicodedata.normalize("NFC", text))
    name = " ".join(words)[:_LONGEST_NAME].strip() or "-"
    return f"{name} -" if _WINDOWS_DEVICE.fullmatch(name) else name


class Notes:
    """One campaign's notes in a folder. Each is known by a key inside it, so the GM may rename or move it.

    `written` counts those that changed. `left` are those that are out of date, but hold the GM's own work.
    """

    def __init__(self, folder: Path, campaign: str, *, players: bool, overwrite: bool, copy_of: Path | None) -> None:
        self._folder, self._overwrite, self._copy_of = folder, overwrite, copy_of
        self._campaign, self._readers = _digest(campaign), "players" if players else "gm"
        self._paths: dict[str, Path] = {}
        self._taken = {caseless(str(path)) for path in self._files()}
        self._found: dict[str, _Found] = {}
        self.written = 0
        self.left: list[Path] = []
        for found in self._own_notes():
            if found.part("readers") != self._readers:
                raise BadInput(
                    "mixed_vault",
                    "{path} is from a copy for other readers. Keep the GM's vault and the players' apart.",
                    path=found.path,
                )
            self._found.setdefault(found.part("key"), found)

    def link(self, subfolder: str, name: str, identity: str = "") -> Link:
        """`identity` tells apart two notes whose names come to the same file name."""
        path = self._path(subfolder, name, identity).relative_to(self._folder).with_suffix("")
        return Link(f"[[{path.as_posix()}|{path.name}]]" if path.parent.name else f"[[{path.name}]]")

    def write(self, subfolder: str, name: str, identity: str, properties: Properties, body: str) -> None:
        key, path = _key(subfolder, name, identity), self._path(subfolder, name, identity)
        own = [f"{label}: {_yaml(value)}\n" for label, value in properties.items() if value not in ("", [])]
        digest = _digest("".join(sorted(own)), body)
        others, above, below = "", "", "\n"
        if found := self._found.pop(key, None):
            if digest == found.part("digest") and not (self._overwrite and found.is_edited):
                return
            # Without its closing mark, nothing says where the GM's own text begins.
            if found.is_edited and (not self._overwrite or found.note["below"] is None):
                self.left.append(path)
                return
            others, above, below = found.other_properties, found.part("above"), found.part("below")
        mark = f"<!-- restledger {self._campaign} {self._readers} {key} {digest} -->"
        text = f"---\n{''.join(own)}{others}---\n{above}{mark}\n\n{body}\n\n<!-- /restledger -->{below}"
        path.parent.mkdir(exist_ok=True)
        with written_whole(path, copy_of=self._copy_of) as file:
            file.write(text.encode(errors="surrogateescape"))
        self.written += 1

    def remove_the_rest(self) -> None:
        """The notes of sessions and characters that are no more, unless the GM has added to them."""
        for found in self._found.values():
            if found.is_edited or (found.other_properties + found.part("above") + found.part("below")).strip():
                self.left.append(found.path)
            else:
                found.path.unlink()

    def _path(self, subfolder: str, name: str, identity: str) -> Path:
        key = _key(subfolder, name, identity)
        if key not in self._paths:
            stem, place = file_name(name), self._folder / subfolder
            free = (place / f"{stem}{f' ({number})' * (number > 1)}.md" for number in count(1))
            found = self._found.get(key)
            self._paths[key] = found.path if found else next(p for p in free if caseless(str(p)) not in self._taken)
            self._taken.add(caseless(str(self._paths[key])))
        return self._paths[key]

    def _files(self) -> Iterator[Path]:
        """Obsidian's own settings and its trash are in hidden folders."""
        for folder, subfolders, files in os.walk(self._folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            yield from (Path(folder, name) for name in sorted(files + subfolders) if name.lower().endswith(".md"))

    def _own_notes(self) -> Iterator[_Found]:
        mark = f"<!-- restledger {self._campaign} "
        for path in self._files():
            text = (
                path.read_bytes().decode(errors="surrogateescape") if path.is_file() and not path.is_symlink() else ""
            )
            if mark in text and (note := _NOTE.fullmatch(text)) and note["campaign"] == self._campaign:
                yield _Found(path, note)


def _key(subfolder: str, name: str, identity: str) -> str:
    return sha256(f"{subfolder}/{name}/{identity}".encode()).hexdigest()[:12]


def _digest(properties: str, body: str = "") -> str:
    """Obsidian writes front matter again in its own way, and an editor may change line endings. Neither is an edit."""
    words = re.findall(r"\w+", properties) + body.split()
    return sha256(" ".join(words).encode(errors="surrogateescape")).hexdigest()[:12]


def _yaml(value: str | int | list[Link]) -> str:
    """JSON is YAML too. Obsidian would take a text in double brackets for a link."""
    if isinstance(value, str) and not isinstance(value, Link):
        value = "".join(filter(str.isprintable, harmless(value))).replace("[", "(").replace("]", ")").replace("<", "‹")
    return json.dumps(value, ensure_ascii=False)
