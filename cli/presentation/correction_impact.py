"""What a change to the past did at the time, who fell or stayed up, and where that ends."""

from collections.abc import Collection, Iterable

from cli.language import N_, _
from cli.output import Styled
from cli.presentation.json_rows import Json, difference_json
from cli.presentation.words.differences import difference_text
from cli.presentation.words.entries import what_text
from projections.campaign_info import CampaignInfo
from projections.queries.correction_impact import CorrectionImpact, Fate, FateChange, TracedDifference
from projections.queries.state_diff import Difference

_FATES: dict[Fate, str] = {
    "drops": N_("now drops at #{entry}, {what}"),
    "stays_up": N_("now stays up at #{entry}, {what}"),
    "dies": N_("now dies at #{entry}, {what}"),
    "survives": N_("now survives #{entry}, {what}"),
}
_MOST_FOR_EACH = 6


def impact_texts(story: CorrectionImpact, info: CampaignInfo) -> dict[str, list[str]]:
    """Every difference and every turn, by character key."""
    return _texts(_shown_gaps(story.gaps), story.turns, info)


def key_impact_texts(
    story: CorrectionImpact, info: CampaignInfo, today: Collection[Difference]
) -> dict[str, list[str]]:
    """By character key, what matters and `today` does not show: who falls or stays up, and what a `set` hides."""
    said_today = {gap.opened.entry for gap in story.gaps if gap.direct and not gap.closed and gap.difference in today}
    turns = [turn for turn in story.turns if turn.cause.entry not in said_today]
    return _texts([gap for gap in _shown_gaps(story.gaps) if gap.is_hidden], turns, info)


def _texts(told: list[TracedDifference], turns: list[FateChange], info: CampaignInfo) -> dict[str, list[str]]:
    groups: dict[tuple[str, int, str], list[str]] = {}
    for gap in told:
        key = gap.difference.who, gap.opened.entry, _ending(gap, info)
        groups.setdefault(key, []).append(difference_text(gap.difference))
    texts: dict[str, list[str]] = {}
    for (who, entry, ending), differences in groups.items():
        text = _("{differences} at #{entry}").format(differences=", ".join(differences), entry=entry)
        texts.setdefault(who, []).append(f"{text}; {ending}" if ending else text)
    texts = {who: own[:_MOST_FOR_EACH] for who, own in texts.items()}
    for who, fate, (entry, event) in turns:
        if len(texts.get(who, ())) < 2 * _MOST_FOR_EACH:
            text = _(_FATES[fate]).format(entry=entry, what=what_text(event, info))
            texts.setdefault(who, []).append(Styled(text, "bold red" if fate in ("drops", "dies") else "green"))
    return texts


def _shown_gaps(gaps: Iterable[TracedDifference]) -> list[TracedDifference]:
    """The differences to list. A later fall is left out, since it has a sentence of its own."""
    return [gap for gap in gaps if (gap.direct or gap.difference.value != "life") and not _only_comes_later(gap)]


def _only_comes_later(gap: TracedDifference) -> bool:
    """Whether a difference is only that a rest gives the same at its new end."""
    return bool(gap.closed and gap.closed.entry == gap.opened.entry and gap.closed.event.end > gap.closed.event.at)


def _ending(gap: TracedDifference, info: CampaignInfo) -> str:
    if gap.closed is None:
        return ""
    if gap.closed.entry == gap.opened.entry:
        return _("only for the time between where that entry was and where it is now")
    if gap.is_hidden:
        return _("until #{entry}, where you set the number by hand").format(entry=gap.closed.entry)
    return _("until #{entry} ({what}), when the difference ends").format(
        entry=gap.closed.entry, what=what_text(gap.closed.event, info)
    )


def impact_json(story: CorrectionImpact | None, info: CampaignInfo) -> Json:
    return {
        "at_the_time": [
            difference_json(gap.difference, info)
            | {"entry": gap.opened.entry, "same_from": gap.closed and gap.closed.entry, "hidden": gap.is_hidden}
            for gap in (story.gaps if story else ())
        ],
        "turns": [
            {"who": info.name(turn.who), "fate": turn.fate, "entry": turn.cause.entry}
            for turn in (story.turns if story else ())
        ],
    }
