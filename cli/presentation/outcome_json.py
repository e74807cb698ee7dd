"""What a recording command did, as JSON."""

from typing import Any

from cli.output import plain
from cli.presentation.correction_impact import impact_json
from cli.presentation.json_rows import difference_json, finding_json, step_json
from cli.presentation.outcome import outcome_lines, types_offered
from cli.presentation.time_shifts import shift_json
from ledger.clock import time_text
from projections.outcome import Outcome


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    info, event = outcome.info, outcome.event
    return {
        "entry": outcome.entry,
        "recorded": outcome.recorded,
        "kind": event.kind,
        "at": time_text(event.at),
        "who": [info.name(key) for key in event.who],
        "now": time_text(info.now),
        "text": "\n".join(plain(line).rstrip() for line in outcome_lines(outcome, "restledger ", footer=False)),
        "steps": [step_json(step, info) for step in outcome.steps],
        "findings": [finding_json(finding, info) for finding in outcome.findings],
        "differences": [difference_json(difference, info) for difference in outcome.differences],
        **impact_json(outcome.aftermath, info),
        "shift": shift_json(outcome.movement),
        "types_offered": list(types_offered(outcome.offers)),
        "covered": [number for number, _event in outcome.covered],
        "stopped": [finding_json(finding, info) for finding in outcome.stopped],
        "started": [{"entry": finding.entry, "who": info.name(finding.who)} for finding in outcome.started],
    }
