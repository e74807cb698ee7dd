"""One history under two rule sets, side by side."""

from collections.abc import Iterator, Sequence

from cli.language import _, ngettext
from cli.output import Line, Styled, aligned
from cli.presentation.entry_effects import effect_lines
from cli.presentation.json_rows import Json, entry_json, finding_json, step_json
from cli.presentation.status_details import effects_on
from cli.presentation.status_json import status_json
from cli.presentation.words.entries import entry_text, rules_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import LIFE_NAMES, ability_name, amount_text, moment, period, rest_name, value_name
from ledger.clock import time_text
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding
from projections.queries.compare import Comparison, Side
from projections.queries.status import CharacterStatus, Status
from projections.values import Use, values_for

_MOST_PROBLEMS_LISTED = 10
_ALWAYS_SHOWN = 3


def compare_lines(comparison: Comparison) -> Iterator[Line]:
    played, other, parting = comparison.played, comparison.other, comparison.parting
    info = played.status.info
    titles = _("as played") if comparison.rules_changed else _title(played), _title(other)
    heading = _("As played, under changing rules, and under {other}, at {time}")
    if not comparison.rules_changed:
        heading = _("As played, under {played}, and under {other}, at {time}")
    yield Styled(heading.format(played=titles[0], other=titles[1], time=moment(info.now, info)), "bold")
    yield from party_table([played.status, other.status], titles)
    if parting is None:
        yield Styled(_("There is no difference: everyone's numbers are the same after every entry."), "green")
        return

    when = period(parting.event.at, parting.event.end, info)
    text = _("The first difference is at #{entry}, {time}: {text}")
    yield Styled(text.format(entry=parting.entry, time=when, text=entry_text(parting.event, info)), "bold")
    for title, side in zip(titles, (played, other), strict=True):
        yield f"  {title}:"
        effects = list(effect_lines(parting.event, side.steps, side.findings, side.status.info))
        yield from (["  ", *([line] if isinstance(line, str) else line)] for line in effects or ["  " + _("no change")])
    yield from _problems(played, _("Problems only as played:"))
    yield from _problems(other, _("Problems only under {rules}:").format(rules=titles[1]))
    yield Styled(_("No dice are rolled again. Hit dice and saves are taken as they were recorded."), "dim")


def _title(side: Side) -> str:
    rules = side.status.info.rules
    return rules_text(rules.name, rules.options_in_use)


def _cells(character: CharacterStatus, info: CampaignInfo, with_rests: bool) -> dict[str, str]:
    """A character's column of the table, by label. The first few cells are shown even where both sides agree."""
    texts = {
        "hp": f"{character.hp}/{character.max_hp}",
        "hd": f"{character.hd}/{character.level}",
        "exhaustion": str(character.exhaustion),
        "temp_hp": str(character.temp_hp),
        "wounds": str(character.wounds),
        "life": _(LIFE_NAMES[character.life]),
        "saves_due": amount_text([_("DC {dc}").format(dc=save.dc) for save in character.saves_due]),
        "afflictions": amount_text([f"{a.name} ({a.days})" if a.days else a.name for a in character.afflictions]),
        "effects": amount_text("; ".join(effects_on(character, info))),
    }
    for value in values_for(Use.COMPARED):
        # The maximum is in the cell of the HP.
        if value.label and value.name not in (*texts, "max_hp"):
            texts[value.name] = amount_text(character.value(value.name))
    return {
        **{value_name(name): text for name, text in texts.items()},
        **{
            _("{rest} left").format(rest=rest_name(kind)): str(rest.left)
            for kind, rest in character.rests.items()
            if with_rests and rest.left is not None
        },
        **{
            _("uses of {name}").format(name=ability_name(name)): str(each.left)
            for name, each in character.abilities.items()
        },
    }


def party_table(statuses: Sequence[Status], titles: Sequence[str], *, only_differing: bool = False) -> Iterator[Line]:
    """A column for each version of the party. With `only_differing`, those who are the same in all are left out."""
    # Other rules have other kinds of rest, so what is left of each cannot be compared.
    same_rules = all(status.info.rules == statuses[0].info.rules for status in statuses)
    parties = [
        {each.key: _cells(each, status.info, same_rules) for each in status.characters.values()} for status in statuses
    ]
    names = {each.key: each.name for status in statuses for each in status.characters.values()}
    rows = [["", "", *titles]]
    for key, name in names.items():
        labels = dict.fromkeys(label for party in parties for label in party.get(key, ()))
        own = [
            [label, *(party[key].get(label, _("none")) if key in party else "-" for party in parties)]
            for label in labels
        ]
        differing = [row for row in own if len(set(row[1:])) > 1]
        if only_differing and not differing:
            continue
        always = own[:1] if only_differing else own[:_ALWAYS_SHOWN]
        shown = [row for row in own if row in always or row in differing]
        rows += (["" if index else name, *row] for index, row in enumerate(shown))
    for index, (row, line) in enumerate(zip(rows, aligned(rows, indent=2), strict=True)):
        yield Styled(f"{''.join(line)}*", "yellow") if index and len(set(row[2:])) > 1 else line


def _problems(side: Side, heading: str) -> Iterator[Line]:
    if side.problems:
        yield Styled(heading, "bold")
    yield from problem_lines(side.problems, side.status.info)


def problem_lines(problems: Sequence[Finding], info: CampaignInfo) -> Iterator[Line]:
    entries = list(dict.fromkeys(finding.entry for finding in problems))
    listed = set(entries[:_MOST_PROBLEMS_LISTED])
    for finding, text in finding_lines((f for f in problems if f.entry in listed), info):
        yield ["  ", Styled(f"#{finding.entry}", "cyan"), " ", text]
    if more := len(entries) - len(listed):
        text = ngettext("...and {count} more entry; see --json.", "...and {count} more entries; see --json.", more)
        yield "  " + text.format(count=more)


def compare_json(comparison: Comparison) -> Json:
    parting, info = comparison.parting, comparison.played.status.info

    def side_json(side: Side) -> Json:
        own = side.status.info
        return status_json(side.status) | {
            "steps_at_parting": [step_json(step, own) for step in side.steps],
            "problems_only_here": [finding_json(finding, own) for finding in side.problems],
        }

    return {
        "parting": parting
        and entry_json(parting.entry, parting.event, False, info) | {"parts_at": time_text(parting.at)},
        "played": side_json(comparison.played),
        "other": side_json(comparison.other),
    }
