"""Which note of a vault belongs to which session. Numbers change, so a session is known by the entry that opens it."""

import re

from cli.formats.exports.selection import Selection
from cli.formats.exports.vault_notes import ExistingNote, Note, Notes, key_of, words_of
from cli.language import _
from cli.presentation.scenes import session_title
from cli.presentation.words.units import moment
from projections.episodes import GameSession

# Play that came before any `session` entry.
_UNMARKED = key_of("session")


def session_notes(selection: Selection, notes: Notes) -> dict[int, Note]:
    """The note for each session's number. Those in the folder are matched to their sessions, and renamed with them."""
    sessions = selection.reading.sessions()
    wanted = {each.number: _numbered(each.number)._replace(key=_key(selection, each)) for each in sessions}
    keys = {note.key for note in wanted.values()}
    strays = {key: found for key, found in notes.found.items() if key not in keys and _number_in(found)}
    unnoted = {each.number: each for each in sessions if wanted[each.number].key not in notes.found}
    starts = {number: _start(selection, each) for number, each in unnoted.items()} if strays else {}
    titles = {number: words_of(each.title) for number, each in unnoted.items()}
    pairs = [
        (likeness, number, key)
        for key, found in strays.items()
        for number, likeness in _likenesses(found, titles, starts).items()
    ]
    for _likeness, number, key in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if key in strays and wanted[number].key not in notes.found:
            del strays[key]
            notes.found[wanted[number].key] = notes.found.pop(key)
    notes.remove(strays)
    notes.rename([note for number, note in wanted.items() if _is_misnumbered(notes.found.get(note.key), number)])
    return wanted


def _key(selection: Selection, session: GameSession) -> str:
    if session.entry is None:
        return _UNMARKED
    # Another copy of the campaign may have another session under that entry number.
    recorded, _author = selection.reading.provenance(session.entry, session.entry)[session.entry]
    return key_of(f"session {session.entry} {recorded}")


def _likenesses(stray: ExistingNote, titles: dict[int, str], starts: dict[int, str]) -> dict[int, tuple[bool, bool]]:
    """The sessions that a note with an unknown key may be about, each with how well it fits.

    Its session was typed again, or merged in; or the note is from a release that knew notes by number.
    """
    key, title, start, number = stray.part("key"), stray.value("title"), stray.value("from"), _number_in(stray)
    if key == _UNMARKED:
        return {1: (True, True)} if 1 in titles else {}
    is_by_number = key == _numbered(number).key
    return {
        each: (starts[each] == start, each == number)
        for each in titles
        if titles[each] == title and (starts[each] == start or (is_by_number and (title or each == number)))
    }


def _start(selection: Selection, session: GameSession) -> str:
    return words_of(moment(selection.info.began if session.number == 1 else session.after[0], selection.info))


def _is_misnumbered(found: ExistingNote | None, number: int) -> bool:
    """Whether the note's file has another session's number in its name. A name that the GM gave stays."""
    if found is None or (old := _number_in(found)) == number:
        return False
    return re.sub(r" \(\d+\)$", "", found.path.stem) == _numbered(old).name


def _numbered(number: int) -> Note:
    return Note.named(_("Sessions"), session_title(number, ""))


def _number_in(found: ExistingNote) -> int:
    """The number of the note's session, or 0 for a note that is not a session's."""
    return int(number) if re.fullmatch(r"[0-9]{1,9}", number := found.value("session")) else 0
