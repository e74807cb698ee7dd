"""The corrections that would make a claim hold."""

from collections.abc import Iterator

from cli.language import N_, _, ngettext
from cli.lines import command_line, suggested
from cli.output import Line, Styled
from cli.parsing.questions import Reconcile, Why
from cli.presentation.audit import side_effects
from cli.presentation.json_rows import Json
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import VALUE_NAMES, entry_list, moment, names
from projections.info import CampaignInfo
from projections.queries.reconcile import Reconciliation
from projections.queries.reconcile.mistakes import Kind, Mistake, typed_numbers
from projections.queries.reconcile.report import Suggestion
from projections.queries.reconcile.stretch import Gap

SUGGESTIONS_ON_SCREEN = 5

_SENTENCES = {
    Kind.TWICE: N_("#{entry} ({text}) repeats #{other}: it was entered twice."),
    Kind.NEVER_RESTED: N_("#{entry} ({text}) is a rest that was never taken."),
    Kind.NEVER_HAPPENED: N_("#{entry} ({text}) never happened."),
    Kind.NOT_THERE: N_("#{entry} ({text}) should not have included {names}."),
    Kind.LEFT_OUT: N_("#{entry} ({text}) should have included {names}."),
    Kind.WRONG_CHARACTER: N_("#{entry} ({text}) names the wrong character: it was {right}, not {wrong}."),
    Kind.NOT_HALVED: N_("#{entry} ({text}) should have been halved for {names}."),
    Kind.HALVED: N_("#{entry} ({text}) should not have been halved for {names}."),
    Kind.TRANSPOSED: N_("#{entry} ({text}) has its digits transposed: it was {right}, not {wrong}."),
    Kind.CAME_BEFORE: N_("#{entry} ({text}) is in the wrong order: it came before #{other}."),
    Kind.CAME_AFTER: N_("#{entry} ({text}) is in the wrong order: it came after #{other}."),
}


def suggestion_text(suggestion: Suggestion, info: CampaignInfo) -> str:
    sentences = [_mistake_text(mistake, info) for mistake in suggestion.mistakes]
    if suggestion.mends:
        sentences.append(_("Correcting that also mends {entries}.").format(entries=entry_list(suggestion.mends)))
    return " ".join([*sentences, *side_effects(suggestion.breaks, suggestion.deaths, info)])


def _mistake_text(mistake: Mistake, info: CampaignInfo) -> str:
    wrong: object = ""
    right: object = ""
    if mistake.kind is Kind.WRONG_CHARACTER:
        wrong, right = map(info.name, mistake.who)
    elif mistake.kind is Kind.TRANSPOSED and mistake.truth:
        amounts = zip(typed_numbers(mistake.was).values(), typed_numbers(mistake.truth).values(), strict=True)
        wrong, right = next((typed, meant) for typed, meant in amounts if typed != meant)
    return _(_SENTENCES[mistake.kind]).format(
        entry=mistake.entry,
        text=entry_text(mistake.was, info),
        other=mistake.other,
        names=names(mistake.who, info),
        wrong=wrong,
        right=right,
    )


def reconcile_lines(report: Reconciliation, prefix: str, *, everything: bool = False) -> Iterator[Line]:
    info = report.info
    when = Styled(moment(report.claim.at, info), "dim")
    yield [Styled(f"#{report.entry}", "cyan"), " ", when, "  ", entry_text(report.claim, info)]
    if report.suggestions:
        yield from (f"  {gap_text(gap, info)}" for gap in report.gaps)
        yield Styled(_("Each of these makes the claim hold, likeliest first:"), "bold")
    shown = report.suggestions if everything else report.suggestions[:SUGGESTIONS_ON_SCREEN]
    for rank, suggestion in enumerate(shown, 1):
        yield f"{rank:>3}. {suggestion_text(suggestion, info)}"
        yield from (["     ", suggested(request, prefix)] for request in suggestion.requests)
    if hidden := len(report.suggestions) - len(shown):
        text = ngettext("{count} less likely one: {command}", "{count} less likely ones: {command}", hidden)
        yield text.format(count=hidden, command=suggested(Reconcile(report.entry, everything=True), prefix))
    yield from verdict_lines(report, prefix)


def verdict_lines(report: Reconciliation, prefix: str) -> Iterator[Line]:
    """All that is worth knowing and is no suggestion."""
    info = report.info
    if not report.gaps:
        yield Styled(_("The claim holds: there is nothing to reconcile."), "green")
    elif not report.suggestions:
        yield Styled(_("No single correction or pair was found that makes the claim hold."), "bold")
        for gap in report.gaps:
            text = _("{gap} A difference of {amount} is unexplained between #{since} and #{claim}.")
            amount = abs(gap.claimed - gap.actual)
            yield "  " + text.format(gap=gap_text(gap, info), amount=amount, since=gap.since, claim=report.entry)
        yield _("An entry may be missing.")
        yield from _ways_on(report, prefix)
    if report.searched_from:
        text = _("The search was cut short: it went back only to #{entry}.")
        yield Styled(text.format(entry=report.searched_from), "yellow")
    if report.cut_short:
        yield Styled(_("The search was cut short: the least likely corrections were not tried."), "yellow")
    if report.unlisted:
        text = ngettext(
            "{count} more fits, too unlikely to list.", "{count} more fit, too unlikely to list.", report.unlisted
        )
        yield text.format(count=report.unlisted)


def gap_text(gap: Gap, info: CampaignInfo) -> str:
    return _("{name}, {value}: the sheet says {claimed}, and the ledger {actual}.").format(
        name=info.name(gap.who), value=_(VALUE_NAMES[gap.value]), claimed=gap.claimed, actual=gap.actual
    )


def _ways_on(report: Reconciliation, prefix: str) -> Iterator[Line]:
    for gap in report.gaps:
        name = report.info.name(gap.who)
        yield ["  ", _("To go through it:"), " ", suggested(Why(name, gap.value), prefix)]
    for word in report.sheets_word:
        yield ["  ", _("To take the sheet's word:"), " ", suggested(word.request, prefix)]
        yield from (f"    {text}" for text in side_effects(word.breaks, word.deaths, report.info))


def reconcile_json(report: Reconciliation, prefix: str) -> list[Json]:
    def row(suggestion: Suggestion) -> Json:
        commands = list(map(command_line, suggestion.requests))
        return {
            "command": f" && {prefix}".join(commands),
            "commands": commands,
            "text": suggestion_text(suggestion, report.info),
            "mistakes": [{"entry": mistake.entry, "kind": mistake.kind.value} for mistake in suggestion.mistakes],
        }

    return list(map(row, report.suggestions))
