"""Words the answer of `reconcile`: the claims that fail, and the corrections that would make them hold."""

from collections.abc import Iterator

from cli.language import N_, _, ngettext
from cli.lines import command_line, suggested
from cli.output import Line, Styled
from cli.parsing.invocation import Help
from cli.parsing.read_commands import Reconcile, Why
from cli.presentation.audit import side_effects
from cli.presentation.json_rows import Json
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import (
    ability_name,
    damage_name,
    effect_name,
    entry_list,
    moment,
    names,
    secret_mark,
    value_name,
)
from ledger import events
from projections.campaign_info import CampaignInfo
from projections.queries.reconcile import Reconciliation
from projections.queries.reconcile.mistakes import Mistake, MistakeKind
from projections.queries.reconcile.ranking import Suggestion
from projections.queries.reconcile.search_window import Gap
from projections.queries.reconcile.wrong_amounts import typed_numbers
from projections.requests import Claim

SUGGESTIONS_ON_SCREEN = 5

_SENTENCES = {
    MistakeKind.TWICE: N_("#{entry} ({text}) repeats #{other}: it was entered twice."),
    MistakeKind.NEVER_RESTED: N_("#{entry} ({text}) is a rest that was never taken."),
    MistakeKind.WRONG_REST: N_("#{entry} ({text}) was another kind of rest ({right})."),
    MistakeKind.MISSING_REST: N_("A rest was never entered ({text}), some time between #{first} and #{last}."),
    MistakeKind.DICE_AT_MISSING_REST: N_("Hit dice were spent at that rest ({text})."),
    MistakeKind.NEVER_HAPPENED: N_("#{entry} ({text}) never happened."),
    MistakeKind.NOT_THERE: N_("#{entry} ({text}) should not have included {names}."),
    MistakeKind.LEFT_OUT: N_("#{entry} ({text}) should have included {names}."),
    MistakeKind.WRONG_CHARACTER: N_("#{entry} ({text}) names the wrong character: it was {right}, not {wrong}."),
    MistakeKind.RESISTED: N_(
        "#{entry} ({text}) lacks its type, so a resistance was skipped. It may have been {right}."
    ),
    MistakeKind.NOT_HALVED: N_("#{entry} ({text}) should have been halved for {names}."),
    MistakeKind.HALVED: N_("#{entry} ({text}) should not have been halved for {names}."),
    MistakeKind.TRANSPOSED: N_("#{entry} ({text}) has its digits transposed: it was {right}, not {wrong}."),
    MistakeKind.CAME_BEFORE: N_("#{entry} ({text}) is in the wrong order: it came before #{other}."),
    MistakeKind.CAME_AFTER: N_("#{entry} ({text}) is in the wrong order: it came after #{other}."),
    MistakeKind.WRONG_ABILITY: N_("#{entry} ({text}) names the wrong resource: it was {right}, not {wrong}."),
    MistakeKind.WRONG_PLACE: N_("#{entry} ({text}) has the wrong place: {right}."),
    MistakeKind.MISSING_PLACE: N_("A change of place was never entered before #{other}: {right}."),
    MistakeKind.MISSING_HIT: N_("A hit was never entered ({text}), some time between #{first} and #{last}."),
    MistakeKind.MISSING_HEALING: N_(
        "A potion or other healing was never entered ({text}), some time between #{first} and #{last}."
    ),
    MistakeKind.MISSING_DICE: N_("Hit dice were spent after #{other} and never entered ({text})."),
    MistakeKind.MISSING_ENTRY: N_("An entry is missing ({text}), some time between #{first} and #{last}."),
    MistakeKind.EFFECT_FORGOTTEN: N_(
        "An effect was forgotten ({text}): it began some time between #{first} and #{last}."
    ),
    MistakeKind.EFFECT_LEFT_ON: N_("{names}: {right} was left on. It ended some time between #{first} and #{last}."),
}
_REST_IN_ONE_PLACE = N_("A rest was never entered ({text}), right before #{other}.")


def suggestion_text(suggestion: Suggestion, info: CampaignInfo) -> str:
    sentences = [_mistake_text(mistake, info) for mistake in suggestion.mistakes]
    if any(mistake.or_more for mistake in suggestion.mistakes):
        sentences.append(_("A larger amount would fit too."))
    if any(mistake.keeps_times for mistake in suggestion.mistakes):
        sentences.append(_("The time passed all the same."))
    if suggestion.mends:
        sentences.append(_("Correcting that also fixes {entries}.").format(entries=entry_list(suggestion.mends)))
    return " ".join([*sentences, *side_effects(suggestion.breaks, suggestion.deaths, info)])


def _resource_spent(event: events.Event) -> str:
    if isinstance(event, events.Cast):
        return ability_name(event.slot) if event.slot else _("the spell's usual slot")
    return ability_name(getattr(event, "name", ""))


def _mistake_text(mistake: Mistake, info: CampaignInfo) -> str:
    wrong: object = ""
    right: object = ""
    if mistake.kind is MistakeKind.WRONG_CHARACTER:
        wrong, right = map(info.name, mistake.who)
    elif mistake.kind is MistakeKind.WRONG_ABILITY:
        wrong, right = map(_resource_spent, mistake.touched)
    elif mistake.kind in (MistakeKind.WRONG_PLACE, MistakeKind.MISSING_PLACE):
        right = _("they were safe") if getattr(mistake.truth, "safe", False) else _("they were in the wild")
    elif mistake.kind is MistakeKind.WRONG_REST and mistake.truth:
        right = entry_text(mistake.truth, info)
    elif mistake.kind is MistakeKind.RESISTED:
        right = damage_name(getattr(mistake.truth, "type", ""))
    elif isinstance(mistake.truth, events.End):
        right = effect_name(mistake.truth.name, info)
    elif mistake.kind is MistakeKind.TRANSPOSED and mistake.truth:
        amounts = zip(typed_numbers(mistake.event).values(), typed_numbers(mistake.truth).values(), strict=True)
        wrong, right = next((typed, meant) for typed, meant in amounts if typed != meant)
    first, last = mistake.between or (0, 0)
    has_one_place = mistake.kind is MistakeKind.MISSING_REST and not mistake.between
    return _(_REST_IN_ONE_PLACE if has_one_place else _SENTENCES[mistake.kind]).format(
        entry=mistake.entry,
        text=entry_text(mistake.event, info) + secret_mark(mistake.event.secret),
        other=mistake.other,
        names=names(mistake.concerns, info),
        first=first,
        last=last,
        wrong=wrong,
        right=right,
    )


def reconcile_lines(report: Reconciliation, prefix: str, *, everything: bool = False) -> Iterator[Line]:
    info = report.info
    for number, claim in report.claims.items():
        yield [Styled(f"#{number}", "cyan"), " ", Styled(moment(claim.at, info), "dim"), "  ", entry_text(claim, info)]
        explained = (gap for gap in report.gaps if gap.entry == number and gap not in report.unexplained)
        yield from (f"  {gap_text(gap, info)}" for gap in explained)
    if report.suggestions:
        yield Styled(_heading(report), "bold")
    shown = report.suggestions if everything else report.suggestions[:SUGGESTIONS_ON_SCREEN]
    for rank, suggestion in enumerate(shown, 1):
        yield f"{rank:>3}. {suggestion_text(suggestion, info)}"
        yield from (["     ", suggested(request, prefix)] for request in suggestion.requests)
    if hidden := len(report.suggestions) - len(shown):
        text = ngettext("{count} less likely one:", "{count} less likely ones:", hidden)
        yield [text.format(count=hidden), " ", suggested(Reconcile(report.asked, everything=True), prefix)]
    yield from verdict_lines(report, prefix)


def _heading(report: Reconciliation) -> str:
    if report.unexplained:
        return _("Each of these explains part of the difference. The likeliest comes first:")
    if len(report.claims) > 1:
        return _("Any one of these would explain all those sheets. The likeliest comes first:")
    return _("Any one of these would explain the sheet. The likeliest comes first:")


def verdict_lines(report: Reconciliation, prefix: str) -> Iterator[Line]:
    """The lines after the suggestions: what stays unexplained, and where the search was cut short."""
    info = report.info
    if not report.claims:
        yield Styled(_("No recorded sheet differs from the ledger, so there is nothing to look for."), "green")
        yield [_("To record what a player's sheet says:"), " ", suggested(Help(Claim), prefix)]
    elif not report.gaps:
        yield Styled(_("That sheet agrees with the ledger, so there is nothing to look for."), "green")
    elif report.unexplained:
        yield Styled(_("No correction was found for this:"), "bold")
        for gap in report.unexplained:
            text = _("{gap} A difference of {amount} is unexplained between #{since} and #{claim}.")
            amount = abs(gap.claimed - gap.actual)
            yield "  " + text.format(gap=gap_text(gap, info), amount=amount, since=gap.since, claim=gap.entry)
        yield from _next_steps(report, prefix)
    if report.earlier:
        text = ngettext(
            "{count} earlier claim also differs from the ledger, and was not looked at:",
            "{count} earlier claims also differ from the ledger, and were not looked at:",
            len(report.earlier),
        )
        yield [text.format(count=len(report.earlier)), " ", suggested(Reconcile(report.earlier[-1]), prefix)]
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
        name=info.name(gap.who), value=value_name(gap.value, gap.name), claimed=gap.claimed, actual=gap.actual
    )


def _next_steps(report: Reconciliation, prefix: str) -> Iterator[Line]:
    for key, value in dict.fromkeys((gap.who, gap.name or gap.value) for gap in report.unexplained):
        yield ["  ", _("To see each step:"), " ", suggested(Why(report.info.name(key), value), prefix)]
    for word in report.sheets_word:
        yield ["  ", _("To use the sheet's numbers:"), " ", suggested(word.request, prefix)]
        yield from (f"    {text}" for text in side_effects(word.breaks, word.deaths, report.info))


def reconcile_json(report: Reconciliation, prefix: str) -> list[Json]:
    def row(suggestion: Suggestion) -> Json:
        commands = list(map(command_line, suggestion.requests))
        return {
            "command": f" && {prefix}".join(commands),
            "commands": commands,
            "text": suggestion_text(suggestion, report.info),
            "mistakes": [{"entry": m.entry if m.was else None, "kind": m.kind.value} for m in suggestion.mistakes],
        }

    return list(map(row, report.suggestions))
