"""A session or a scene in one chat message."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from cli.language import _
from cli.output import harmless
from cli.presentation import status_details
from cli.presentation.chronicle.entries import place_and_supplies
from cli.presentation.chronicle.summary import Importance, SummaryLine, SummarySection
from cli.presentation.words.units import capitalized, date, names
from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.queries.status import CharacterStatus, Status

# Discord's limit for a message.
MOST_CHARACTERS = 2000
_FOR_THE_PARTY = 700
_LONGEST_LINE = 400


def recap_lines(heading: str, sections: list[SummarySection], party: Status) -> list[str]:
    """A recap that fits one message. To fit, it drops details, then quiet hours, then fights in which nobody fell."""
    opening, closing = [_cut(heading, _LONGEST_LINE // 2)], _party_lines(party)
    room = MOST_CHARACTERS - _length(opening + closing)
    summary = [line for section in sections for line in _with_its_scene(section)]
    story = list(_story_lines(summary, party.info, details=True))
    for least in Importance:
        if _length(story) <= room:
            break
        kept = [line for line in summary if line.weight >= least]
        story = list(_story_lines(kept, party.info, details=False))
        if least > Importance.EVENT:
            story.append(_totals_line(sections, party.info))
    while _length(story) > room:
        # The end is what the next session starts from.
        story[: 2 + len(story) // 20] = ["…"]
    return [*opening, *(story or [_("Nothing has happened yet.")]), *closing]


def _with_its_scene(section: SummarySection) -> list[SummaryLine]:
    heading = (
        [SummaryLine(Importance.FIGHT, section.rows[0].event.at, lead=f"[{section.scene}]")] if section.scene else []
    )
    return heading + section.lines


def _story_lines(summary: list[SummaryLine], info: CampaignInfo, *, details: bool) -> Iterator[str]:
    day = None
    for line in summary:
        parts = line.lead, line.words and f"“{line.words}”", line.text, line.details if details else ""
        if text := " ".join(filter(None, parts)):
            if line.at // DAY != day and summary[0].at // DAY != summary[-1].at // DAY:
                day, name = line.at // DAY, date(line.at, info)
                yield _cut(f"{capitalized(name)}:", _LONGEST_LINE)
            yield _cut(f"- {text}", _LONGEST_LINE)


def _totals_line(sections: list[SummarySection], info: CampaignInfo) -> str:
    fights = sum(bool(section.totals.damage) for section in sections)
    rests = sum(row.event.kind == "rest" for section in sections for row in section.rows)
    text = _("In all, fights: {fights}, rests: {rests}.").format(fights=fights, rests=rests)
    if fell := dict.fromkeys(key for section in sections for key in section.totals.dropped | section.totals.died):
        text += " " + _("{names} went down.").format(names=names(fell, info))
    return _cut(text, _LONGEST_LINE)


def _party_lines(party: Status) -> list[str]:
    present = [each for each in party.characters.values() if each.present]
    lines = [harmless(f"- {each.name}: {'; '.join(_state(each, party.info))}") for each in present]
    if _length(lines) > _FOR_THE_PARTY:
        lines = [_cut(", ".join(f"{each.name} {each.hp}/{each.max_hp}" for each in present), _FOR_THE_PARTY)]
    lines += (_cut(text, _LONGEST_LINE // 4) for text in place_and_supplies(party))
    return ["", _("The party at the end:"), *lines] if present else []


def _state(character: CharacterStatus, info: CampaignInfo) -> Iterator[str]:
    if character.life != "dead":
        yield f"{_('HP')} {character.hp}/{character.max_hp}" + f" +{character.temp_hp}" * bool(character.temp_hp)
        if character.life == "dying":
            yield _("dying")
        if character.hd < character.level:
            yield f"{_('hit dice')} {character.hd}/{character.level}"
    # What may be spent is advice for that moment.
    yield from status_details.bodily_conditions(replace(character, may_spend=0), info)
    yield from status_details.effects_on(character, info)
    if any(ability.left < ability.uses for ability in character.abilities.values()):
        yield from status_details.resources(character)


def _cut(text: str, most: int) -> str:
    shown = harmless(text)
    return shown if len(shown) <= most else shown[: most - 1] + "…"


def _length(lines: Iterable[str]) -> int:
    return sum(len(line) + 1 for line in lines)
