"""An entry's steps and findings, arranged by character."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from cli.output import Line, Styled, aligned
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.steps import change_text, run_text, step_text
from ledger import events
from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding, Step

_ALARMING = {"dropped", "dies", "massive_damage", "three_failures", "no_maximum", "exhausted_to_death", "save_due"}
_SUMMED_OVER_DAYS = ("hp", "max_hp", "temp_hp", "hd", "exhaustion", "wounds")


def effect_texts(event: events.Event, steps: Iterable[Step], info: CampaignInfo) -> dict[str, list[str]]:
    """By character key; the party's own, such as supplies, are under the empty key."""
    texts: dict[str, list[str]] = {}
    for step in told_steps(event, steps):
        texts.setdefault(step.who, []).append(told_text([step], info))
    return texts


def told_steps(event: events.Event, steps: Iterable[Step]) -> list[Step]:
    return _summed([step for step in steps if _worth_telling(event, step)], over_days=event.end - event.at > DAY)


def told_text(run: list[Step], info: CampaignInfo) -> str:
    step = run[0]
    if len(run) > 1:
        text = run_text(run, info)
    else:
        text = change_text(step.value, step.before, step.after) if step.rule == "net" else step_text(step, info)
    return Styled(text, "bold red") if step.rule in _ALARMING else text


def effect_lines(
    event: events.Event, steps: Iterable[Step], findings: Iterable[Finding], info: CampaignInfo
) -> Iterator[Line]:
    """In full, for each character by name."""
    yield from columns(effect_texts(event, steps, info), info)
    yield from finding_notes(event, findings, info)


def finding_notes(event: events.Event, findings: Iterable[Finding], info: CampaignInfo) -> Iterator[Line]:
    for finding, text in finding_lines(findings, info, event):
        if finding.code != "forced":
            yield Styled(f"  {'!' if finding.problem else '*'} {text}", "yellow")


def columns(texts: dict[str, list[str]], info: CampaignInfo) -> Iterator[Line]:
    rows = [
        [Styled("" if index else info.name(key), "bold"), text]
        for key, own in texts.items()
        if key
        for index, text in enumerate(own)
    ]
    yield from aligned(rows, indent=2)
    yield from (["  ", text] for text in texts.get("", ()))


def _worth_telling(event: events.Event, step: Step) -> bool:
    match step.rule:
        case "rested":
            # A kind other than the one asked for has a finding, unless it is a better one.
            return isinstance(event, events.Rest) and event.minutes < DAY and step.data["kind"] != event.rest
        case "slept":
            return event.end - event.at <= DAY
        case "may_spend":
            return bool(step.data["needed"])
        case "joined" | "maximum" | "ability_left" if isinstance(event, events.Join):
            return False
        case "ability_kept":
            return isinstance(event, events.Ability)
        case "damage":
            return bool(step.before or step.data["absorbed"]) and not _all_on_the_form(step)
    return True


def _all_on_the_form(step: Step) -> bool:
    """The form's own step then says all that there is."""
    data = step.data
    return bool(data["formed"]) and data["formed"] == data["amount"] == data["rolled"]


def _summed(steps: list[Step], *, over_days: bool) -> list[Step]:
    """Supplies are told once for the whole party, and a span of days tells only where it ends up."""
    merged: dict[object, Step] = {}
    for index, step in enumerate(steps):
        key: object = index
        if step.value == "supplies":
            key = step.data["supply"]
        elif over_days and step.value in _SUMMED_OVER_DAYS:
            key = (step.who, step.value)
        elif over_days and step.rule != "save_due":
            key = (step.who, step.rule, step.data.get("name"))
        elif over_days and index > 50:
            key = (step.who, step.rule)
        earlier = merged.get(key)
        rule = "net" if earlier and step.value in _SUMMED_OVER_DAYS else step.rule
        merged[key] = replace(step, before=earlier.before, rule=rule) if earlier else step
    return list(merged.values())
