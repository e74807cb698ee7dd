"""The lines under an entry: what it did to each character, in full or in brief."""

from collections.abc import Callable, Collection, Iterable, Iterator

from cli.language import _
from cli.output import Line, Styled, aligned
from cli.presentation.shown_steps import group_text, in_groups, is_news, shown_steps, texts_by_character
from cli.presentation.words.entries import who_text
from cli.presentation.words.findings import shown_findings
from cli.presentation.words.units import SEVERAL, keys_by_text
from ledger import events
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding, Step

# A player looks for these beside their own name, even if someone else's happen to be the same.
_PERSONAL = ("hp", "max_hp", "temp_hp", "form", "life")


def effect_lines(
    event: events.Event, steps: Iterable[Step], findings: Iterable[Finding], info: CampaignInfo
) -> Iterator[Line]:
    """What an entry did, in full, for each character by name."""
    yield from character_columns(texts_by_character(event, steps, info), info)
    yield from marked_findings(findings, info, event)


def brief_effect_lines(
    event: events.Event, steps: list[Step], findings: list[Finding], info: CampaignInfo
) -> Iterator[Line]:
    """What an entry did, as the table needs to hear it: only what is news, and once for all of whom it is true."""
    news = [step for step in shown_steps(event, steps) if is_news(step, findings)]
    dice = _dice_for_one_line(news)
    news = [step for step in news if not (step.rule == "may_spend" and step.who in dice)]
    texts: dict[str, list[str]] = {key: [] for key in event.who}
    personal: set[str] = set()
    supplies: list[str] = []
    for group in in_groups(news):
        step, text = group[0], group_text(group, info)
        if step.value == "supplies":
            supplies.append(text)
        else:
            texts.setdefault(step.who, []).append(text)
        if step.value in _PERSONAL:
            personal.add(text)
    yield from merged_columns(texts, info, lambda keys: who_text(event, info, keys), personal)
    if dice:
        counts = ", ".join(f"{info.name(key)} {count}" for key, count in dice.items())
        yield "  " + _("hit dice that they may spend: {counts}").format(counts=counts)
    if supplies:
        yield "  " + "; ".join(supplies)
    yield from marked_findings(findings, info, event)


def _dice_for_one_line(steps: list[Step]) -> dict[str, int]:
    """The hit dice that each may spend, if several have counts that differ. Otherwise empty."""
    # With spare dice there is more to say than a number.
    counts = {step.who: step.data["count"] for step in steps if step.rule == "may_spend" and not step.data["spare"]}
    return counts if len(counts) >= SEVERAL and len(set(counts.values())) > 1 else {}


def marked_findings(
    findings: Iterable[Finding], info: CampaignInfo, event: events.Event | None = None, indent: int = 2
) -> Iterator[Line]:
    """A line for each finding, marked `!` for a problem and `*` for a remark."""
    for is_problem, text in shown_findings(findings, info, event):
        mark = "!" if is_problem else "*"
        yield Styled(f"{' ' * indent}{mark} {text}", "yellow")


def character_columns(texts: dict[str, list[str]], info: CampaignInfo) -> Iterator[Line]:
    """Each character's texts beside their name, then those under the empty key, which are the party's."""
    rows = [
        [Styled("" if index else info.name(key), "bold"), text]
        for key, own in texts.items()
        if key
        for index, text in enumerate(own)
    ]
    yield from aligned(rows, indent=2)
    yield from (["  ", text] for text in texts.get("", ()))


def merged_columns(
    texts: dict[str, list[str]], info: CampaignInfo, label: Callable[[list[str]], str], apart: Collection[str] = ()
) -> Iterator[Line]:
    """Like `columns`, but a text that several share comes once, after their `label`, unless it is to stay `apart`."""
    said = keys_by_text((key, text) for key, own in texts.items() if key for text in own if text not in apart)
    shared = {text: keys for text, keys in said.items() if len(set(keys)) == len(keys) >= SEVERAL}
    yield from character_columns({key: [t for t in own if t not in shared] for key, own in texts.items() if key}, info)
    yield from (["  ", Styled(f"{label(keys)}:", "bold"), " ", text] for text, keys in shared.items())
    yield from character_columns({"": texts.get("", [])}, info)
