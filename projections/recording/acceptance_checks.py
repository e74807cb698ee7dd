"""Whether what an entry did may stand: the rules' word, and the GM's consent."""

from collections import Counter
from collections.abc import Iterable

from ledger import events
from ledger.errors import Refused
from ledger.name_matching import caseless
from projections import requests
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding
from projections.outcome import DiesInHindsight, Forbidden, Outcome


def check_acceptable(request: requests.Request, outcome: Outcome) -> None:
    event = outcome.event
    fact = event.fact if isinstance(event, events.Amend) else event
    for_nobody = bool(fact.who) and voided(outcome.findings) >= set(fact.who)
    tolerated = isinstance(request, requests.Wake) or outcome.failed_before >= set(fact.who)
    overdraws = any(finding.code == "overdraft" for finding in outcome.findings)
    if (for_nobody and not tolerated) or (overdraws and not isinstance(event, events.Correction)):
        raise Forbidden(request, outcome)
    for name in outcome.names_shared:
        raise Refused(
            "name_shared",
            "Not recorded: two characters would then be called {name}."
            " First rename one of them, with sheet {field.name}.",
            name=name,
        )
    consents = request.yes or request.told.yes
    if outcome.hindsight and outcome.deaths and not consents:
        raise DiesInHindsight(request, outcome)


def check_not_stale(previewed_at: str, head_hash: str) -> None:
    """Refuses to go on from a preview if anything has been recorded since."""
    if previewed_at != head_hash:
        raise Refused("stale_preview", "The campaign has changed since that preview. Look at it again.")


def living(state: State) -> list[str]:
    return [key for key, character in state.characters.items() if character.life != "dead"]


def dead_in_hindsight(living_before: Iterable[str], after: State) -> list[str]:
    """Those whom a change to the past leaves dead today. Nobody dies so without the GM's consent."""
    return [key for key in living_before if key in after.characters and after.characters[key].life == "dead"]


def names_shared(before: State, after: State) -> list[str]:
    """The names that two who are present would have in common, and did not before."""

    def shared(state: State) -> dict[str, str]:
        names = [each.name for each in state.characters.values() if each.left_at is None]
        counts = Counter(map(caseless, names))
        return {caseless(name): name for name in names if counts[caseless(name)] > 1}

    known = shared(before)
    return [name for key, name in shared(after).items() if key not in known]


def voided(findings: Iterable[Finding]) -> set[str]:
    return {finding.who for finding in findings if finding.void}
