"""The pieces that several JSON reports share. Names and values are the same in every language, but for `text`."""

from typing import Any

from cli.words.entries import entry_text
from cli.words.findings import finding_text
from cli.words.steps import step_text
from ledger import events
from ledger.clock import time_text
from projections.differences import Difference
from projections.setting import Setting
from projections.trace import Finding, Step

Json = dict[str, Any]


def entry_json(number: int, event: events.Event, undone: bool, setting: Setting) -> Json:
    return {
        "entry": number,
        "kind": event.kind,
        "at": time_text(event.at),
        "end": time_text(event.end),
        "who": [setting.name(key) for key in event.who],
        "undone": undone,
        "secret": event.secret,
        "text": entry_text(event, setting),
    }


def step_json(step: Step, setting: Setting) -> Json:
    return {
        "entry": step.entry,
        "at": time_text(step.at),
        "who": setting.name(step.who),
        "value": step.value or None,
        "before": step.before,
        "after": step.after,
        "rule": step.rule,
        "ruling": bool(step.ruling),
        "text": step_text(step, setting),
    }


def finding_json(finding: Finding, setting: Setting) -> Json:
    who, text = setting.name(finding.who), finding_text(finding, setting)
    return {"entry": finding.entry, "who": who, "code": finding.code, "text": text}


def difference_json(difference: Difference, setting: Setting) -> Json:
    value = f"{difference.value}.{difference.detail}" if difference.detail else difference.value
    return {
        "who": setting.name(difference.who),
        "value": value,
        "before": difference.before,
        "after": difference.after,
    }
