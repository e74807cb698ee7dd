"""Notes in a folder that the GM writes in too. The ledger's part of a note is marked, and only that is replaced."""

import json
import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from cli.output import harmless
from ledger.errors import BadInput
from ledger.files import written_whole
from ledger.name_matching import caseless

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


class Note(NamedTuple):
    """A note that is to be written. A new one's file is called `name`; the `key` finds it again under any name."""

    subfolder: str
    name: str
    key: str

    @classmethod
    def named(cls, subfolder: str, name: str, identity: str = "") -> "Note":
        """A note that is known by its name. `identity` tells apart two whose names come to the same file name."""
        return cls(subfolder, name, key_of(f"{subfolder}/{name}/{identity}"))


class ExistingNote(NamedTuple):
    """A note that an earlier export wrote."""

    path: Path
    note: re.Match[str]

    def part(self, name: str) -> str:
        return self.note[name] or ""

    def value(self, label: str) -> str:
        """The words of a property, as `words_of` gives them."""
        lines = (line.partition(":") for line in _OWN_PROPERTY.findall(self.part("properties")))
        return next((words_of(text) for name, _colon, text in lines if name == label), "")

    @property
    def is_edited(self) -> bool:
        """Whether the GM has changed the ledger's part."""
        own = "".join(sorted(_OWN_PROPERTY.findall(self.part("properties"))))
        return _digest(own, self.part("body")) != self.part("digest")

    @property
    def other_properties(self) -> str:
        return _OWN_PROPERTY.sub("", self.part("properties"))


def file_name(text: str) -> str:
    """A file name that Windows allows, and that means nothing to a wiki link or to Markdown."""
    words = re.findall(r"(?:[^\W_]|['(),-])+", unicodedata.normalize("NFC", text))
    name = " ".join(words)[:_LONGEST_NAME].strip() or "-"
    return f"{name} -" if _WINDOWS_DEVICE.fullmatch(name) else name


class Notes:
    """One campaign's notes in a folder. Each is known by a key inside it, so the GM may rename or move it.

    `written` counts those that changed. `left` are those that are out of date, but hold the GM's own work.
    `renamed` has the new path for each old one.
    """

    def __init__(self, folder: Path, campaign: str, *, players: bool, overwrite: bool, copy_of: Path | None) -> None:
        self._folder, self._overwrite, self._copy_of = folder, overwrite, copy_of
        self._campaign, self._readers = _digest(campaign), "players" if players else "gm"
        self._paths: dict[str, Path] = {}
        self._taken = {caseless(str(path)) for path in self._files()}
        self.found: dict[str, ExistingNote] = {}
        self.written = 0
        self.left: list[Path] = []
        self.renamed: dict[Path, Path] = {}
        for found in self._own_notes():
            if found.part("readers") != self._readers:
                raise BadInput(
                    "mixed_vault",
                    "{path} is from a copy for other readers. Keep the GM's vault and the players' apart.",
                    path=found.path,
                )
            self.found.setdefault(found.part("key"), found)

    @property
    def exist(self) -> bool:
        return bool(self.found)

    def link(self, note: Note) -> Link:
        path = self._path(note).relative_to(self._folder).with_suffix("")
        return Link(f"[[{path.as_posix()}|{path.name}]]" if path.parent.name else f"[[{path.name}]]")

    def write(self, note: Note, properties: Properties, body: str) -> None:
        key, path = note.key, self._path(note)
        own = [f"{label}: {_yaml(value)}\n" for label, value in properties.items() if value not in ("", [])]
        digest = _digest("".join(sorted(own)), body)
        others, above, below = "", "", "\n"
        if found := self.found.pop(key, None):
            is_same = (key, digest) == (found.part("key"), found.part("digest"))
            if is_same and not (self._overwrite and found.is_edited):
                return
            if self._must_leave(found):
                self.left.append(path)
                return
            others, above, below = found.other_properties, found.part("above"), found.part("below")
        mark = f"<!-- restledger {self._campaign} {self._readers} {key} {digest} -->"
        text = f"---\n{''.join(own)}{others}---\n{above}{mark}\n\n{body}\n\n<!-- /restledger -->{below}"
        path.parent.mkdir(exist_ok=True)
        with written_whole(path, copy_of=self._copy_of) as file:
            file.write(text.encode(errors="surrogateescape"))
        self.written += 1

    def remove(self, keys: Collection[str]) -> None:
        """Deletes the notes of sessions and characters that are no more, unless the GM has added to them."""
        for found in [self.found.pop(key) for key in list(keys)]:
            if found.is_edited or (found.other_properties + found.part("above") + found.part("below")).strip():
                self.left.append(found.path)
            else:
                found.path.unlink()
                self._taken.discard(caseless(str(found.path)))

    def rename(self, notes: Collection[Note]) -> None:
        """Gives these notes' files their present names, each in the folder where it is."""
        paths = {note: found.path for note in notes if not self._must_leave(found := self.found[note.key])}
        # Twice, since the name that one needs may be held at first by another.
        for note in [*paths, *paths]:
            found = self.found[note.key]
            self._taken.discard(caseless(str(found.path)))
            self.found[note.key] = found._replace(path=found.path.rename(self._take(found.path.parent, note.name)))
        self.renamed |= {old: new for note, old in paths.items() if (new := self.found[note.key].path) != old}

    def _must_leave(self, found: ExistingNote) -> bool:
        # Without its closing mark, nothing says where the GM's own text begins.
        return found.is_edited and (not self._overwrite or found.note["below"] is None)

    def _path(self, note: Note) -> Path:
        if note.key not in self._paths:
            found = self.found.get(note.key)
            self._paths[note.key] = found.path if found else self._take(self._folder / note.subfolder, note.name)
        return self._paths[note.key]

    def _take(self, folder: Path, name: str) -> Path:
        """A path that no file has, numbered if need be."""
        paths = (folder / f"{file_name(name)}{f' ({number})' * (number > 1)}.md" for number in count(1))
        path = next(each for each in paths if caseless(str(each)) not in self._taken)
        self._taken.add(caseless(str(path)))
        return path

    def _files(self) -> Iterator[Path]:
        """The notes' files, outside hidden folders. Obsidian's own settings and its trash are in hidden folders."""
        for folder, subfolders, files in os.walk(self._folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            yield from (Path(folder, name) for name in sorted(files + subfolders) if name.lower().endswith(".md"))

    def _own_notes(self) -> Iterator[ExistingNote]:
        mark = f"<!-- restledger {self._campaign} "
        for path in self._files():
            text = (
                path.read_bytes().decode(errors="surrogateescape") if path.is_file() and not path.is_symlink() else ""
            )
            if mark in text and (note := _NOTE.fullmatch(text)) and note["campaign"] == self._campaign:
                yield ExistingNote(path, note)


def key_of(identity: str) -> str:
    return sha256(identity.encode()).hexdigest()[:12]


def words_of(text: str) -> str:
    """A property's text without the quotes and escapes, which Obsidian may write in its own way."""
    return " ".join(re.findall(r"\w+", text))


def _digest(properties: str, body: str = "") -> str:
    """A checksum of the ledger's part of a note.

    Obsidian writes front matter again in its own way, and an editor may change line endings. Neither is an edit.
    """
    words = re.findall(r"\w+", properties) + body.split()
    return sha256(" ".join(words).encode(errors="surrogateescape")).hexdigest()[:12]


def _yaml(value: str | int | list[Link]) -> str:
    """A property as YAML. JSON is YAML too. Obsidian would take a text in double brackets for a link."""
    if isinstance(value, str) and not isinstance(value, Link):
        value = "".join(filter(str.isprintable, harmless(value))).replace("[", "(").replace("]", ")").replace("<", "‹")
    return json.dumps(value, ensure_ascii=False)
