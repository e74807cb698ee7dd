"""What an entry did, as the table needs to hear it: only what is news, and once for all of whom it is true."""

from collections.abc import Callable, Collection, Iterator

from cli.language import _
from cli.output import Line, Styled
from cli.presentation.steps_by_character import columns, finding_notes, told_steps, told_text
from cli.presentation.words.entries import who_text
from cli.presentation.words.steps import TOLD_IN_RUNS
from cli.presentation.words.units import SEVERAL, alike
from ledger import events
from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding, Step

# A player looks for these beside their own name, even if someone else's happen to be the same.
_PERSONAL = ("hp", "max_hp", "temp_hp", "form", "life")


def news_lines(event: events.Event, steps: list[Step], findings: list[Finding], info: CampaignInfo) -> Iterator[Line]:
    news = [step for step in told_steps(event, steps) if is_news(step, findings)]
    offers = [step for step in news if step.rule == "may_spend"]
    # With spare dice there is more to say than a number.
    counts = {step.who: step.data["count"] for step in offers if not step.data["spare"]}
    is_tally = len(counts) >= SEVERAL and len(set(counts.values())) > 1
    texts: dict[str, list[str]] = {key: [] for key in event.who}
    personal: set[str] = set()
    supplies: list[str] = []
    for run in _runs([step for step in news if not (is_tally and step in offers and step.who in counts)]):
        text = told_text(run, info)
        (supplies if run[0].value == "supplies" else texts.setdefault(run[0].who, [])).append(text)
        if run[0].value in _PERSONAL:
            personal.add(text)
    yield from merged_columns(texts, info, lambda keys: who_text(event, info, keys), personal)
    if is_tally:
        tally = ", ".join(f"{info.name(key)} {count}" for key, count in counts.items())
        yield "  " + _("hit dice that they may spend: {counts}").format(counts=tally)
    if supplies:
        yield "  " + "; ".join(supplies)
    yield from finding_notes(event, findings, info)


def is_news(step: Step, findings: Collection[Finding]) -> bool:
    match step.rule:
        case "slept":
            return bool(step.before > DAY)
        case "rested":
            return not any(finding.code == "fell_back" and finding.who == step.who for finding in findings)
        case "supply":
            # The entry's own words give a first count.
            return step.before is not None and step.before != step.after
    return True


def merged_columns(
    texts: dict[str, list[str]], info: CampaignInfo, label: Callable[[list[str]], str], apart: Collection[str] = ()
) -> Iterator[Line]:
    """Like `columns`, but what is said of several follows once, after their `label`, unless it is to stay `apart`."""
    said = alike((key, text) for key, own in texts.items() if key for text in own if text not in apart)
    shared = {text: keys for text, keys in said.items() if len(set(keys)) == len(keys) >= SEVERAL}
    yield from columns({key: [t for t in own if t not in shared] for key, own in texts.items() if key}, info)
    yield from (["  ", Styled(f"{label(keys)}:", "bold"), " ", text] for text, keys in shared.items())
    yield from columns({"": texts.get("", [])}, info)


def _runs(steps: list[Step]) -> Iterator[list[Step]]:
    runs: dict[object, list[Step]] = {}
    for index, step in enumerate(steps):
        key = (step.who, step.rule, step.data.get("cause")) if step.rule in TOLD_IN_RUNS else index
        runs.setdefault(key, []).append(step)
    return iter(runs.values())
