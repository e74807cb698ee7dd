"""A chronicle by game session, day and scene, in one Markdown file."""

from collections.abc import Iterator
from typing import BinaryIO

from cli.formats.exports.exporter import Exporter
from cli.formats.exports.markdown import chapters, inert, standing_text, story_lines
from cli.formats.exports.selection import Selection
from cli.language import N_, _
from cli.presentation.chronicle_text import circumstances
from cli.presentation.scenes import real_date_text, session_title


def _write(selection: Selection, file: BinaryIO) -> None:
    file.writelines(f"{lines}\n".encode() for lines in _document(selection))


def _document(selection: Selection) -> Iterator[str]:
    yield f"# {inert(selection.info.campaign)}\n\n{inert(' · '.join(selection.remarks()))}"
    if party := selection.party.characters.values():
        yield f"\n## {_('The party')}\n"
        yield from (f"- **{inert(each.name)}:** {standing_text(each, selection.party.info)}" for each in party)
        yield from (f"\n{inert(text)}" for text in circumstances(selection.party))
    for session, told in chapters(selection):
        yield f"\n## {inert(session_title(session.number, session.title))}"
        if played := selection.played(session):
            yield f"\n*{real_date_text(played)}*"
        yield from story_lines(told, selection.info, 3)
    if not selection.written:
        yield f"\n{_('No entries match.')}"
    yield f"\n---\n\n{selection.seal()} `{selection.head_hash}`"


EXPORTER = Exporter(".md", "text/markdown", N_("Markdown, for a wiki or notes"), _write, rank=2)
