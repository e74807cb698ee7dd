"""A chronicle by game session, day and scene, in one Markdown file."""

from collections.abc import Iterator
from typing import BinaryIO

from cli.formats.exports.exporter import Exporter
from cli.formats.exports.markdown import chapters, escaped_markdown, standing_text, story_lines
from cli.formats.exports.selection import Selection
from cli.language import N_, _
from cli.presentation.chronicle.entries import place_and_supplies
from cli.presentation.scenes import real_date_text, session_title


def _write(selection: Selection, file: BinaryIO) -> None:
    file.writelines(f"{lines}\n".encode() for lines in _document(selection))


def _document(selection: Selection) -> Iterator[str]:
    yield f"# {escaped_markdown(selection.info.campaign)}\n\n{escaped_markdown(' · '.join(selection.remarks()))}"
    if party := selection.party.characters.values():
        yield f"\n## {_('The party')}\n"
        yield from (
            f"- **{escaped_markdown(each.name)}:** {standing_text(each, selection.party.info)}" for each in party
        )
        yield from (f"\n{escaped_markdown(text)}" for text in place_and_supplies(selection.party))
    for session, told in chapters(selection):
        yield f"\n## {escaped_markdown(session_title(session.number, session.title))}"
        if played := selection.played(session):
            yield f"\n*{real_date_text(played)}*"
        yield from story_lines(told, selection.info, 3)
    if not selection.written:
        yield f"\n{_('No entries match.')}"
    yield f"\n---\n\n{selection.seal()} `{selection.head_hash}`"


EXPORTER = Exporter(".md", "text/markdown", N_("Markdown, for a wiki or notes"), _write, rank=2)
