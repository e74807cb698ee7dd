"""The steps behind a value."""

from collections.abc import Iterator

from cli.language import _
from cli.output import Line, Styled
from cli.presentation.json_rows import Json, step_json
from cli.presentation.words.entries import text_for
from cli.presentation.words.steps import rulings_behind, step_text
from cli.presentation.words.units import duration, effect_name, moment, value_name
from ledger import events
from projections.engine.steps_and_findings import Step
from projections.queries.why import Explanation


def why_lines(explanation: Explanation) -> Iterator[Line]:
    info, value, steps = explanation.info, explanation.value, explanation.steps
    subject = effect_name(explanation.name, info) if value == "effect" else value_name(value, explanation.name)
    heading = f"{info.name(explanation.who)}: {subject}"
    if steps and value not in ("rest", "effect", "effects", "concentrating"):
        heading += f" {duration(steps[-1].after) if value == 'sleep' else steps[-1].after}"
    yield Styled(f"{heading} ({moment(info.now, info)})", "bold")
    if since := explanation.since:
        text = (
            _("It was last at its maximum after #{entry}, {time}.")
            if since.after
            else _("It was last at zero after #{entry}, {time}.")
        )
        yield Styled("  " + text.format(entry=since.entry, time=moment(since.at, info)), "dim")
    if not steps:
        yield "  " + (_("No effect is on.") if value == "effects" else _("Nothing has changed it."))
    digits = len(str(max((step.entry for step in steps), default=0))) + 1
    for step in steps:
        if step.rule == "rest_stands":
            yield ["  ", Styled(step_text(step, info), "bold")]
        else:
            number = "" if step.rule == "time_passed" else f"#{step.entry}"
            yield [
                "  ",
                Styled(f"{number:>{digits}}", "cyan"),
                Styled(f" {moment(step.at, info)}  ", "dim"),
                cause_text(step, explanation),
            ]
    for ruling in rulings_behind(steps, info):
        yield Styled(_("Ruling: {text}").format(text=ruling), "dim")


def cause_text(step: Step, explanation: Explanation) -> str:
    """The step, and the entry where the step alone does not say what happened."""
    text, event = step_text(step, explanation.info), explanation.events.get(step.entry)
    if (
        event
        and isinstance(event, events.Rolled | events.Afflict | events.Cure | events.Use | events.Regain)
        and step.at == event.at
    ):
        text += f"; {text_for(step.who, event, explanation.info)}"
    return f"{text}; {event.note}" if event and event.note and step.rule != "time_passed" else text


def why_json(explanation: Explanation) -> list[Json]:
    return [step_json(step, explanation.info) | {"text": cause_text(step, explanation)} for step in explanation.steps]
