"""A chronicle by game session and day, for Obsidian or a chat."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO

from cli.formats.exports.exporter import Exporter
from cli.formats.exports.selection import Selection
from cli.language import N_, _
from cli.output import harmless
from cli.presentation import conditions
from cli.presentation.story import Passage, session_heading
from projections.info import CampaignInfo
from projections.queries.status import CharacterStatus

# What CommonMark, GitHub, Obsidian or Discord would act on inside a line. No user's text ever starts a line.
_ACTIVE = re.compile(
    r"""[\\`*_\[\]|~$^<{] | > | &(?=\#?\w+;) | \#(?!\d+(?![\w/-]))
    | =(?:(?==)|(?<===)) | %(?:(?=%)|(?<=%%)) | :(?=//|:) | \.(?<=[wW]{3}\.) | @(?=\w)""",
    re.VERBOSE,
)
# Not every dialect honours a backslash before these. A chat calls @everyone unless the word is broken.
_SPELLED = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "@": "@\u200b"}


def _write(selection: Selection, file: BinaryIO) -> None:
    file.writelines(f"{lines}\n".encode() for lines in _document(selection))


# Names, and most sentences, come up again and again.
@lru_cache(maxsize=4096)
def inert(text: str) -> str:
    return _ACTIVE.sub(_escaped, harmless(text)).strip()


def _escaped(found: re.Match[str]) -> str:
    return _SPELLED.get(found[0], "\\" + found[0])


def _document(selection: Selection) -> Iterator[str]:
    yield f"# {inert(selection.info.campaign)}\n\n{inert(' · '.join(selection.remarks()))}"
    if party := selection.party.characters.values():
        yield f"\n## {_('The party')}\n"
        yield from (_character(character, selection.party.info) for character in party)
    session, day = None, ""
    for passage in selection.passages():
        if (current := selection.session_at(passage.row.event.position)) is not session:
            session, day = current, ""
            yield f"\n## {inert(session_heading(session))}"
        if passage.day != day:
            day = passage.day
            yield f"\n### {inert(day[:1].upper() + day[1:])}\n"
        yield "\n  - ".join(_entry(passage))
    if session is None:
        yield f"\n{_('No entries match.')}"
    yield f"\n---\n\n{selection.seal()} `{selection.head_hash}`"


def _character(character: CharacterStatus, info: CampaignInfo) -> str:
    figures = _("HP {hp}/{max_hp}, hit dice {hd}/{level}").format(
        hp=character.hp, max_hp=character.max_hp, hd=character.hd, level=character.level
    )
    details = [
        figures,
        _("+{amount} temporary").format(amount=character.temp_hp) if character.temp_hp else "",
        *conditions.alerts(character, info, "restledger "),
        *conditions.conditions(character, info),
    ]
    return f"- **{inert(character.name)}:** {inert('; '.join(filter(None, details)))}"


def _entry(passage: Passage) -> Iterator[str]:
    row = passage.row
    text = f"**{inert(passage.who)}:** {inert(passage.what)}" if passage.who else inert(passage.what)
    if note := row.event.note and inert(row.event.note):
        text += f" — *{note}*"
    marks = [f"#{row.entry}", *[_("undone")] * row.undone, *[_("secret")] * row.event.secret]
    text = f"~~{text}~~" if row.undone else text
    below = []
    for names, effect, _alarming in passage.effects:
        if names:
            below.append(f"*{inert(names)}:* {inert(effect)}")
        else:
            text += f" · {inert(effect)}"
    yield f"- {passage.time} {text} ({', '.join(marks)})"
    yield from below
    for problem, finding in passage.findings:
        yield (_("Problem: {text}") if problem else _("Note: {text}")).format(text=inert(finding))
    if passage.formerly:
        yield f"{_('First recorded as:')} ~~{inert(passage.formerly)}~~"
    for number, correction in passage.corrections:
        yield f"#{number} {inert(correction)}"


EXPORTER = Exporter(".md", "text/markdown", N_("Markdown, for a wiki or notes"), _write, rank=2)
