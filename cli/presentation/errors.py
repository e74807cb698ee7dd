"""A failure: its cause, and what would work instead."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from cli.context import PROGRAM, Context
from cli.language import _, is_russian
from cli.lines import suggested
from cli.output import Line, Styled, aligned
from cli.parsing import read_commands, terminal_commands
from cli.parsing.command_lookup import command_at, field_called
from cli.parsing.invocation import Help
from cli.presentation.outcome import outcome_lines
from cli.presentation.scenes import candidate_text
from cli.presentation.words.differences import by_character
from cli.presentation.words.entries import entry_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.remedies import Remedy
from cli.presentation.words.units import capitalized
from ledger.errors import FieldNames, LedgerError
from ledger.name_matching import shortened
from projections import requests
from projections.campaign import Campaign
from projections.campaign_info import CampaignInfo
from projections.command_fields import Field
from projections.command_syntax.line_writer import name_of
from projections.command_syntax.options import flag_of, flags_of
from projections.command_syntax.positional_arguments import usage_of
from projections.engine.rules.loading import BUNDLED, load_rules
from projections.outcome import DiesInHindsight, Forbidden

if TYPE_CHECKING:
    from projections.recording.uncertain_placement import Possibility

_MOST_ENTRIES = 30


def _flag(field: Field) -> str:
    return flag_of(field, russian=is_russian())


def reason_lines(error: LedgerError, naming: Callable[[Field], str] = _flag) -> list[str]:
    """Why something failed, a line for each cause. `naming` is how this surface names a field."""
    if isinstance(error, Forbidden):
        causes_found = [each for each in error.outcome.findings if each.problem and each.code != "came_to_nothing"]
        problems = finding_lines(causes_found, error.outcome.info)
        return [_("Not recorded. {reason}.").format(reason=capitalized(text)) for _finding, text in problems]
    causes = (f"  {part}: {reason}" for part, cause in error.causes for reason in reason_lines(cause, naming))
    fields = FieldNames(lambda name: naming(field_called(name)))
    choices = (f"  {choice}" for choice in _choices(error))
    return [_(error.template).format_map({"field": fields} | _data_shown(error)), *causes, *choices]


def _data_shown(error: LedgerError) -> dict[str, Any]:
    """The error's data, with a command's usage and option in the GM's language."""
    data = dict(error.data)
    if is_russian() and isinstance(kind := data.get("command"), type):
        if "usage" in data:
            data["usage"] = usage_of(kind, russian=True)
        if field := flags_of(kind).get(data.get("option", "")):
            data["option"] = _flag(field)
    return data


def _choices(error: LedgerError) -> Iterator[str]:
    """What there is to choose from, where what was typed leaves it open."""
    data = error.data
    match error.code:
        case "several_scenes":
            if data["has_more"]:
                yield "…"
            yield from (candidate_text(episode, data["info"]) for episode in data["episodes"])
        case "no_rules":
            width = max(map(len, BUNDLED))
            yield from (f"{name:{width}}  {_(load_rules(name).title)}" for name in BUNDLED)
        case "unknown_command":
            for kind in (command_at([name])[0] for name in data["nearest"]):
                name = name_of(kind, russian=is_russian())
                yield _("Did you mean {command}? {summary}").format(command=name, summary=_(kind.about.summary))
            if getattr(data.get("command"), "command", "") == "amend":
                yield _("After the entry's number, type the whole entry again, as in: amend 7 damage Mira 12")
        case "several_entries":
            if len(data["facts"]) > _MOST_ENTRIES:
                yield "…"
            yield from (f"#{n}  {entry_text(event, data['info'])}" for n, event in data["facts"][-_MOST_ENTRIES:])
        case "place_matters":
            for each in data["possibilities"]:
                yield _possibility_text(each, data["info"])


def _possibility_text(possibility: "Possibility", info: CampaignInfo) -> str:
    first, last = (f"#{n} ({shortened(entry_text(event, info))})" for n, event in (possibility.first, possibility.last))
    stretch = _("After {entry}") if first == last else _("From after {entry} to after {last}")
    changed = by_character(possibility.differences)
    changes = [f"{info.name(key)} {', '.join(own)}".strip() for key, own in changed.items()]
    if hp := possibility.hp_after_rest:
        figures = ", ".join(f"{info.name(key)} {amount}" for key, amount in hp.items())
        changes.insert(0, _("HP as the rest ends: {figures}").format(figures=figures))
    return f"{stretch.format(entry=first, last=last)}: {'; '.join(changes) or _('it changes nothing')}"


def remedies_of(error: LedgerError, campaign: Campaign | None) -> list[Remedy]:
    """What would work instead. A request is suggested only once it has been tried against `campaign`."""
    tried = campaign.remedies(error) if campaign else ()
    others = (each for each in error.remedies if not isinstance(each, requests.Request))
    return [*map(Remedy._make, tried), *(Remedy("instead", each) for each in others), *_hints(error)]


def error_lines(error: LedgerError, context: Context) -> Iterator[Line]:
    if isinstance(error, DiesInHindsight):
        yield _("Not recorded. It would do this:")
        yield from outcome_lines(error.outcome, context.prefix, footer=False)
    where = "" if error.line is None else _("Line {line}: ").format(line=error.line)
    for reason in reason_lines(error):
        yield Styled(where + reason, "red")
    # The lines before a failed one are not in the campaign, so nothing can be tried against it.
    can_try = (error.remedies or isinstance(error, Forbidden)) and not where
    rows, previous = [], ""
    for remedy in remedies_of(error, context.campaign_if_any() if can_try else None):
        # A campaign that is named and missing is where `new` should put one; the demo goes here whatever is named.
        prefix = PROGRAM if context.prefix and isinstance(remedy.command, terminal_commands.Demo) else context.prefix
        rows.append([_("Or:") if remedy.code == previous else remedy.label, suggested(remedy.command, prefix)])
        previous = remedy.code
    yield from aligned(rows, indent=2)
    if where:
        yield _("Nothing from the file was recorded.")


def _hints(error: LedgerError) -> Iterator[Remedy]:
    """Where to look, or an example to follow. The layers below know no command that only reads."""
    data = error.data
    match error.code:
        case "bad_usage" | "repeated_option":
            yield Remedy("help", Help(data.get("command")))
        case "no_rules":
            yield Remedy("example", requests.New(data["name"], "5e-2014"))
        case "unknown_command":
            yield from (Remedy("help", Help(command_at([name])[0])) for name in data["nearest"])
            yield Remedy("help", Help())
        case "no_campaign" | "no_campaign_here" | "not_started":
            yield Remedy("example", requests.New(_("Marsh"), "zhmykh"))
            if error.code == "no_campaign_here":
                yield Remedy("instead", terminal_commands.Demo())
        case "nobody_joined" | "incomplete_sheet":
            yield Remedy("example", requests.Join(**{**requests.Join.about.example, "name": data["typed"]}))
        case "no_abilities":
            yield Remedy("example", requests.Ability(data["who"], data["typed"], 1, "long"))
        case "empty_stock":
            yield Remedy("example", requests.Stock(**requests.Stock.about.example))
        case "first_entry":
            yield Remedy("example", requests.RulesUse("e5e", after=1))
        case "no_such_entry" | "nothing_to_undo" | "nothing_to_redo":
            yield Remedy("instead", read_commands.Log(everything=True))
        case "not_a_rest" | "not_a_claim":
            yield Remedy("instead", read_commands.Log(kinds=(error.code.rpartition("_")[2],)))
        case "outcome_unknown":
            yield Remedy("instead", read_commands.Log())
        case "camp_is_over":
            yield Remedy("instead", read_commands.Show(data["number"]))
        case "no_party":
            yield Remedy("instead", read_commands.Status())
        case "claim_before_joining":
            yield Remedy("instead", read_commands.Audit())
        case "no_such_scene" | "no_such_session":
            yield Remedy("instead", read_commands.Log(scenes=True))
        case "place_matters":
            yield from (Remedy("instead", each.request) for each in data["possibilities"])
        case "not_a_campaign" | "misplaced_address":
            yield Remedy("help", Help())
        case "players_archive" | "extract_archive":
            yield Remedy("example", terminal_commands.Export("whole.jsonl"))
        case "damaged_entry":
            yield Remedy("instead", read_commands.Verify())
