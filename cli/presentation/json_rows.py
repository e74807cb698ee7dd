"""The pieces that several JSON reports share. Names and values are the same in every language, but for `text`."""

from typing import Any

from cli.presentation.words.entries import entry_text
from cli.presentation.words.findings import finding_text
from cli.presentation.words.steps import step_text
from ledger import events
from ledger.clock import time_text
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding, Step
from projections.queries.state_diff import Difference

Json = dict[str, Any]


def entry_json(number: int, event: events.Event, undone: bool, info: CampaignInfo) -> Json:
    return {
        "entry": number,
        "kind": event.kind,
        "at": time_text(event.at),
        "end": time_text(event.end),
        "who": [info.name(key) for key in event.who],
        "undone": undone,
        "secret": event.secret,
        "estimated": event.estimated,
        "text": entry_text(event, info),
    }


def step_json(step: Step, info: CampaignInfo) -> Json:
    return {
        "entry": step.entry,
        "at": time_text(step.at),
        "who": info.name(step.who),
        "value": step.value or None,
        "before": step.before,
        "after": step.after,
        "rule": step.rule,
        "ruling": bool(step.ruling),
        "text": step_text(step, info),
    }


def finding_json(finding: Finding, info: CampaignInfo) -> Json:
    who, text = info.name(finding.who), finding_text(finding, info)
    return {"entry": finding.entry, "who": who, "code": finding.code, "text": text}


def difference_json(difference: Difference, info: CampaignInfo) -> Json:
    value = f"{difference.value}.{difference.detail}" if difference.detail else difference.value
    return {
        "who": info.name(difference.who),
        "value": value,
        "before": difference.before,
        "after": difference.after,
    }
