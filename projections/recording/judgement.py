"""Whether what an entry did may stand: the rules' word, and the GM's consent."""

from collections.abc import Iterable

from ledger import events
from projections import requests
from projections.engine.state import State
from projections.engine.trace import Finding
from projections.outcome import DiesInHindsight, Forbidden, Outcome


def judge(request: requests.Request, outcome: Outcome) -> None:
    event = outcome.event
    fact = event.fact if isinstance(event, events.Amend) else event
    for_nobody = bool(fact.who) and voided(outcome.findings) >= set(fact.who)
    tolerated = isinstance(request, requests.Wake) or outcome.failed_before >= set(fact.who)
    overdraws = any(finding.code == "overdraft" for finding in outcome.findings)
    if (for_nobody and not tolerated) or (overdraws and not isinstance(event, events.Correction)):
        raise Forbidden(request, outcome)
    consents = request.yes or request.told.yes
    if outcome.hindsight and outcome.deaths and not consents:
        raise DiesInHindsight(request, outcome)


def living(state: State) -> list[str]:
    return [key for key, character in state.characters.items() if character.life != "dead"]


def dead_in_hindsight(living_before: Iterable[str], after: State) -> list[str]:
    """Those whom a change to the past leaves dead today. Nobody dies so without the GM's consent."""
    return [key for key in living_before if key in after.characters and after.characters[key].life == "dead"]


def voided(findings: Iterable[Finding]) -> set[str]:
    return {finding.who for finding in findings if finding.void}
