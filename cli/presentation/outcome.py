"""What a recording command did."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from cli.language import _
from cli.lines import suggested
from cli.output import Line, Styled
from cli.parsing.read_commands import Reconcile
from cli.presentation.entry_effects import brief_effect_lines
from cli.presentation.words.entries import entry_text
from cli.presentation.words.remedies import Remedy
from cli.presentation.words.units import (
    damage_name,
    duration,
    entry_period,
    moment,
    one_of,
    secret_mark,
)
from ledger import events
from projections.outcome import Outcome
from projections.requests import Amend

if TYPE_CHECKING:
    from projections.queries.follow_up import FollowUp


def outcome_lines(outcome: Outcome, prefix: str, *, footer: bool = True) -> Iterator[Line]:
    event, info = outcome.event, outcome.info
    number = Styled(f"#{outcome.entry}", "bold cyan")
    mark = Styled(secret_mark(event.secret or outcome.secret), "dim")
    if isinstance(event, events.Correction):
        from cli.presentation.corrected_entries import corrected_lines

        yield [number, " ", entry_text(event, info), mark]
        yield from corrected_lines(outcome)
    else:
        yield [number, " ", Styled(entry_period(event, info), "dim"), "  ", entry_text(event, info), mark]
    fact = event.fact if isinstance(event, events.Amend) else event
    effects = list(brief_effect_lines(fact, outcome.steps, outcome.findings, info))
    yield from effects
    if not effects and isinstance(fact, events.Cure | events.Stabilize | events.Rest | events.Downtime):
        yield "  " + _("Nothing needed restoring.")
    elif isinstance(fact, events.End | events.Cure) and fact.secret:
        yield "  " + _("If the players knew of it, they still see it, until it runs out or you end it openly.")
    if isinstance(event, events.Adoption) and (ruling := info.rules.rulings.get(info.rules.main_ruling)):
        yield "  " + _("Ruling: {text}").format(text=_(ruling))
    is_late = outcome.hindsight and not _is_unsurprising_save(outcome)
    if is_late or outcome.stopped or outcome.started or _differs_from_its_steps(outcome):
        from cli.presentation.consequences import consequence_lines

        yield from consequence_lines(outcome)
    yield from _next_steps(outcome, prefix)
    if footer and not outcome.recorded:
        yield dry_run_line()


def dry_run_line() -> Line:
    return Styled(_("Dry run: nothing was written."), "yellow")


def _is_unsurprising_save(outcome: Outcome) -> bool:
    """Whether this is a save that leaves today as its own steps say, although it goes back to where it fell due."""
    by_steps = {(step.who, step.value): step.after for step in outcome.steps if step.value}
    today = {(each.who, each.value): each.after for each in outcome.differences if each.value != "saves_due"}
    return isinstance(outcome.event, events.Save) and by_steps == today


def _differs_from_its_steps(outcome: Outcome) -> bool:
    """Whether a value ends up other than its steps say, as with hit dice that are spent after a later entry."""
    by_steps: dict[tuple[str, str], object] = {(step.who, step.value): step.after for step in outcome.steps}
    return any(by_steps.get((d.who, d.value), d.after) != d.after for d in outcome.differences if d.who)


def _next_steps(outcome: Outcome, prefix: str) -> Iterator[Line]:
    """The commands that the GM may want to type next."""
    if outcome.camp and outcome.way_out:
        from cli.presentation.status_details import camp_standing

        yield from (f"  {text}" for text in camp_standing(outcome.camp, outcome.info))
        text = _("Undisturbed, it ends at {time}. Record what happens, then:")
        yield [text.format(time=moment(outcome.camp.end, outcome.info)), " ", suggested(outcome.way_out, prefix)]
    if outcome.findings and isinstance(outcome.event, events.Rest):
        yield from _ways_to_make_rest_count(outcome, outcome.event, prefix)
    for each in outcome.offers:
        if each.code != "resisted":
            yield [Remedy(each.code, each.request).label, " ", suggested(each.request, prefix)]
    if amendments := types_offered(outcome.offers):
        text = _("Its type matters here. If it was {types}:").format(types=one_of(map(damage_name, amendments)))
        yield [text, " ", suggested([*amendments.values()][-1], prefix)]
    if any(finding.code == "claim_fails" for finding in outcome.findings) and isinstance(outcome.event, events.Claim):
        yield [_("To look for the cause:"), " ", suggested(Reconcile(outcome.entry), prefix)]


def types_offered(offers: "Iterable[FollowUp]") -> dict[str, Amend]:
    """Each damage type that is suggested for a hit, with the amendment that gives it."""
    amendments = (each.request for each in offers if each.code == "resisted")
    return {each.options["type"]: each for each in amendments if isinstance(each, Amend)}


def _ways_to_make_rest_count(outcome: Outcome, rest: events.Rest, prefix: str) -> Iterator[Line]:
    if outcome.prolonged:
        end, amendment = outcome.prolonged
        text = _("It would count with {length} more, until {time}:")
        when = text.format(length=duration(end - rest.end), time=moment(end, outcome.info))
        yield [when, " ", suggested(amendment, prefix)]
    if short := outcome.short_instead:
        yield [_("For a short rest instead:"), " ", suggested(short, prefix)]
