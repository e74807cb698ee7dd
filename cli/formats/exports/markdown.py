"""The pieces of a chronicle in Markdown, for the single file and for the vault."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from cli.formats.exports.selection import Selection
from cli.language import _
from cli.output import harmless
from cli.presentation import status_details
from cli.presentation.chronicle.entries import ChronicleEntry
from cli.presentation.chronicle.summary import SummaryLine, SummarySection
from cli.presentation.words.units import capitalized, date
from ledger.clock import DAY, clock_text
from projections.campaign_info import CampaignInfo
from projections.episodes import GameSession
from projections.queries.status import CharacterStatus

# What CommonMark, GitHub, Obsidian or Discord would act on inside a line. No user's text ever starts a line.
_ACTIVE = re.compile(
    r"""[\\`*_\[\]|~$^<{] | > | &(?=\#?\w+;) | \#(?!\d+(?![\w/-]))
    | =(?:(?==)|(?<===)) | %(?:(?=%)|(?<=%%)) | :(?=//|:) | \.(?<=[wW]{3}\.) | @(?=\w)""",
    re.VERBOSE,
)
# Not every dialect honours a backslash before these. A chat calls @everyone unless the word is broken.
_SPELLED = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "@": "@\u200b"}


# Names, and most sentences, come up again and again.
@lru_cache(maxsize=4096)
def escaped_markdown(text: str) -> str:
    """Escapes a text, so that Markdown shows it as it is."""
    return _ACTIVE.sub(_escaped, harmless(text)).strip()


def _escaped(found: re.Match[str]) -> str:
    return _SPELLED.get(found[0], "\\" + found[0])


def chapters(
    selection: Selection,
) -> Iterator[tuple[GameSession, Iterator[tuple[SummarySection, list[ChronicleEntry]]]]]:
    """Each session with its beats. These come with their passages only if the export is to be detailed."""
    told = selection.beats(with_passages=selection.detailed)
    return groupby(told, lambda pair: selection.session_of(pair[0].rows[0]))


def story_lines(
    told: Iterable[tuple[SummarySection, list[ChronicleEntry]]], info: CampaignInfo, level: int
) -> Iterator[str]:
    """The story, under headings for each day and scene. `level` is that of a day's heading."""
    day = None
    for beat, passages in told:
        items = [(each.row.event.at, "\n  - ".join(_entry(each))) for each in passages]
        items = items or [(line.at, f"- {clock_text(line.at)} {told_text(line)}") for line in beat.lines]
        scene = [(beat.rows[0].event.at, "")] if beat.scene else []
        for at, item in scene + items:
            if at // DAY != day:
                day, name = at // DAY, date(at, info)
                yield f"\n{'#' * level} {escaped_markdown(capitalized(name))}" + "\n" * bool(item)
            yield item or f"\n{'#' * (level + 1)} {escaped_markdown(beat.scene)}\n"


def told_text(line: SummaryLine) -> str:
    parts = [
        line.lead and f"**{escaped_markdown(line.lead)}**",
        escaped_markdown(line.words) and f"*{escaped_markdown(line.words)}*",
        escaped_markdown(line.text),
        escaped_markdown(line.details),
        f"({_('secret')})" if line.secret else "",
    ]
    return " ".join(filter(None, parts))


def standing_text(character: CharacterStatus, info: CampaignInfo) -> str:
    figures = _("HP {hp}/{max_hp}, hit dice {hd}/{level}").format(
        hp=character.hp, max_hp=character.max_hp, hd=character.hd, level=character.level
    )
    details = [
        figures,
        _("+{amount} temporary").format(amount=character.temp_hp) if character.temp_hp else "",
        *status_details.alerts(character, info, "restledger "),
        *status_details.conditions(character, info),
    ]
    return escaped_markdown("; ".join(filter(None, details)))


def _entry(passage: ChronicleEntry) -> Iterator[str]:
    row = passage.row
    text = (
        f"**{escaped_markdown(passage.who)}:** {escaped_markdown(passage.what)}"
        if passage.who
        else escaped_markdown(passage.what)
    )
    if note := row.event.note and escaped_markdown(row.event.note):
        text += f" — *{note}*"
    marks = [
        f"#{row.entry}",
    ]
    if row.undone:
        marks.append(_("undone"))
    if row.event.secret:
        marks.append(_("secret"))
    text = f"~~{text}~~" if row.undone else text
    below = []
    for names, effect, _alarming in passage.effects:
        if names:
            below.append(f"*{escaped_markdown(names)}:* {escaped_markdown(effect)}")
        else:
            text += f" · {escaped_markdown(effect)}"
    yield f"- {passage.time} {text} ({', '.join(marks)})"
    yield from below
    for problem, finding in passage.findings:
        yield (_("Problem: {text}") if problem else _("Note: {text}")).format(text=escaped_markdown(finding))
    if passage.formerly:
        yield f"{_('First recorded as:')} ~~{escaped_markdown(passage.formerly)}~~"
    for number, correction in passage.corrections:
        yield f"#{number} {escaped_markdown(correction)}"
