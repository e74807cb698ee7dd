"""One history under two rule sets, side by side."""

from collections.abc import Iterator

from cli.language import _, ngettext
from cli.output import Line, Styled, aligned
from cli.presentation.conditions import effects_on
from cli.presentation.effects import effect_lines
from cli.presentation.json_rows import Json, entry_json, finding_json, step_json
from cli.presentation.status_json import status_json
from cli.presentation.words.entries import entry_text, rules_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import LIFE_NAMES, VALUE_NAMES, ability_name, moment, period, value_name
from ledger.clock import time_text
from projections.info import CampaignInfo
from projections.queries.compare import Comparison, Side
from projections.queries.status import CharacterStatus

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
    yield from _table(played, other, titles)
    if parting is None:
        yield Styled(_("They never part: everyone's values are the same after every entry."), "green")
        return

    when = period(parting.event.at, parting.event.end, info)
    text = _("They first part at #{entry}, {time}: {text}")
    yield Styled(text.format(entry=parting.entry, time=when, text=entry_text(parting.event, info)), "bold")
    for title, side in zip(titles, (played, other), strict=True):
        yield f"  {title}:"
        effects = list(effect_lines(parting.event, side.steps, side.findings, side.status.info))
        yield from (["  ", *([line] if isinstance(line, str) else line)] for line in effects or ["  " + _("no change")])
    yield from _problems(played, _("Problems only as played:"))
    yield from _problems(other, _("Problems only under {rules}:").format(rules=titles[1]))
    yield Styled(_("Nothing is rolled anew: hit dice are spent, and saves answered, only as recorded."), "dim")


def _title(side: Side) -> str:
    rules = side.status.info.rules
    return rules_text(rules.name, rules.options_in_use)


def _cells(character: CharacterStatus, info: CampaignInfo) -> dict[str, str]:
    """By label. The first few are shown even where both sides agree."""
    labels = {value: _(label) for value, label in VALUE_NAMES.items()}
    return {
        labels["hp"]: f"{character.hp}/{character.max_hp}",
        labels["hd"]: f"{character.hd}/{character.level}",
        labels["exhaustion"]: str(character.exhaustion),
        labels["temp_hp"]: str(character.temp_hp),
        labels["wounds"]: str(character.wounds),
        _("life"): _(LIFE_NAMES[character.life]),
        _("saves due"): ", ".join(_("DC {dc}").format(dc=save.dc) for save in character.saves_due) or _("none"),
        _("afflictions"): ", ".join(f"{a.name} ({a.days})" if a.days else a.name for a in character.afflictions)
        or _("none"),
        labels["effects"]: "; ".join(effects_on(character, info)) or _("none"),
        value_name("form"): str(character.form.hp) if character.form else _("none"),
        **{
            _("uses of {name}").format(name=ability_name(name)): str(each.left)
            for name, each in character.abilities.items()
        },
    }


def _table(played: Side, other: Side, titles: tuple[str, str]) -> Iterator[Line]:
    rows = [("", "", *titles)]
    for name, character in played.status.characters.items():
        ours, theirs = _cells(character, played.status.info), _cells(other.status.characters[name], played.status.info)
        for index, label in enumerate(ours | theirs):
            cells = ours.get(label, _("none")), theirs.get(label, _("none"))
            if index < _ALWAYS_SHOWN or cells[0] != cells[1]:
                rows.append(("" if index else name, label, *cells))
    for index, (row, line) in enumerate(zip(rows, aligned(rows, indent=2), strict=True)):
        yield Styled(f"{''.join(line)}*", "yellow") if index and row[2] != row[3] else line


def _problems(side: Side, heading: str) -> Iterator[Line]:
    entries = list(dict.fromkeys(finding.entry for finding in side.problems))
    if entries:
        yield Styled(heading, "bold")
    listed = set(entries[:_MOST_PROBLEMS_LISTED])
    for finding, text in finding_lines((f for f in side.problems if f.entry in listed), side.status.info):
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
