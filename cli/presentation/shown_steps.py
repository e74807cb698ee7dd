"""Which of an entry's steps are shown, and which are merged. Every report of an entry starts from these."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from cli.output import Styled
from cli.presentation.words.steps import WORDED_TOGETHER, change_text, several_steps_text, step_text
from ledger import events
from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding, Step

_ALARMING = {"dropped", "dies", "massive_damage", "three_failures", "no_maximum", "exhausted_to_death", "save_due"}
_SUMMED_OVER_DAYS = ("hp", "max_hp", "temp_hp", "hd", "exhaustion", "wounds")
_MOST_SAVES_SHOWN = 50


def shown_steps(event: events.Event, steps: Iterable[Step]) -> list[Step]:
    """The steps that add to the entry's own words, with repeated changes summed."""
    return _summed(
        with_gains_joined(step for step in steps if _adds_to_entry(event, step)), over_days=event.end - event.at > DAY
    )


def with_gains_joined(steps: Iterable[Step]) -> list[Step]:
    """The same steps, with one for all that an effect regenerates in one entry while nothing else moves those HP."""
    joined: list[Step] = []
    latest: dict[tuple[str, str], int] = {}
    for step in steps:
        index = latest.get((step.who, step.value)) if step.rule == "regenerated" else None
        earlier = None if index is None else joined[index]
        same = (step.rule, step.entry, step.data.get("name"))
        if index is not None and earlier and (earlier.rule, earlier.entry, earlier.data.get("name")) == same:
            amount = earlier.data["amount"] + step.data["amount"]
            joined[index] = replace(step, before=earlier.before, data=step.data | {"amount": amount})
        else:
            latest[step.who, step.value] = len(joined)
            joined.append(step)
    return joined


def is_news(step: Step, findings: Collection[Finding]) -> bool:
    """Whether a brief report keeps a step. It drops those that say only that all went as expected."""
    match step.rule:
        case "concentration_ended":
            # The end of the spell itself is told beside it.
            return bool(step.data["lapse"] != "over")
        case "slept":
            return bool(step.before > DAY)
        case "rested":
            return not any(finding.code == "fell_back" and finding.who == step.who for finding in findings)
        case "supply":
            # The entry's own words give a first count.
            return step.before is not None and step.before != step.after
    return True


def texts_by_character(event: events.Event, steps: Iterable[Step], info: CampaignInfo) -> dict[str, list[str]]:
    """The text of each shown step, by character key. The party's own, such as supplies, are under the empty key."""
    texts: dict[str, list[str]] = {}
    for step in shown_steps(event, steps):
        texts.setdefault(step.who, []).append(group_text([step], info))
    return texts


def in_groups(steps: list[Step]) -> list[list[Step]]:
    """The steps that are worded together, such as one character's several saves. Any other is a group by itself."""
    groups: dict[object, list[Step]] = {}
    for index, step in enumerate(steps):
        key = (step.who, step.rule, step.data.get("cause")) if step.rule in WORDED_TOGETHER else index
        groups.setdefault(key, []).append(step)
    return list(groups.values())


def group_text(group: list[Step], info: CampaignInfo) -> str:
    """The text of one group of steps. It is `Styled` only if it is alarming."""
    step = group[0]
    if len(group) > 1:
        text = several_steps_text(group, info)
    elif step.rule == "net":
        text = change_text(step.value, step.before, step.after)
    else:
        text = step_text(step, info)
    return Styled(text, "bold red") if step.rule in _ALARMING else text


def _adds_to_entry(event: events.Event, step: Step) -> bool:
    match step.rule:
        case "rested":
            # A kind other than the one asked for has a finding, unless it is a better one.
            return isinstance(event, events.Rest) and event.minutes < DAY and step.data["kind"] != event.rest
        case "slept":
            return event.end - event.at <= DAY
        case "rest_circumstance":
            return event.end - event.at <= DAY
        case "may_spend":
            return bool(step.data["needed"])
        case "joined" | "maximum" | "ability_left" | "effect_began" if isinstance(event, events.Join):
            return False
        case "ability_kept":
            return isinstance(event, events.Ability)
        case "damage":
            return bool(step.before or step.data["absorbed"]) and not _all_on_the_form(step)
    return True


def _all_on_the_form(step: Step) -> bool:
    """Whether a form, such as a wild shape, took the whole hit. The form's own step then says all that there is."""
    data = step.data
    return bool(data["formed"]) and data["formed"] == data["amount"] == data["rolled"]


def _summed(steps: list[Step], *, over_days: bool) -> list[Step]:
    """Merges the steps of each supply into one. With `over_days`, each value shows only where it ends up."""
    merged: dict[object, Step] = {}
    for index, step in enumerate(steps):
        key: object = index
        if step.value == "supplies":
            key = step.data["supply"]
        elif over_days and step.value in _SUMMED_OVER_DAYS:
            key = (step.who, step.value)
        elif over_days and step.rule != "save_due":
            key = (step.who, step.rule, step.data.get("name"))
        elif over_days and index > _MOST_SAVES_SHOWN:
            key = (step.who, step.rule)
        earlier = merged.get(key)
        rule = "net" if earlier and step.value in _SUMMED_OVER_DAYS else step.rule
        merged[key] = replace(step, before=earlier.before, rule=rule) if earlier else step
    return list(merged.values())
