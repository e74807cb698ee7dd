"""The party, in the few rows above the prompt."""

from cli.language import _, ngettext
from cli.lines import shown_line
from cli.output import Line, Styled, aligned, harmless, plain, width
from cli.parsing.read_commands import Audit
from cli.presentation import status_details
from cli.presentation.status import cut, health_colour, nobody_joined, party_cells
from cli.presentation.words.places import place_text
from cli.presentation.words.units import LIFE_NAMES, moment
from projections.queries.status import CharacterStatus, Status

_LONGEST_NAME = 14
_SHORT_NAME = 8
_NARROWEST_WITH_BARS = 60
_GAP = "   "


def party_view(status: Status, columns: int, rows: int) -> list[Line]:
    """At most `rows` lines of `columns` cells: a row for each character if there is room, and else several to a row."""
    party = [character for character in status.characters.values() if character.present]
    if len(party) >= rows:
        heading = [_heading(status, columns)] if rows > 2 else []
        return heading + _several_to_a_row(party, columns, rows - len(heading))
    notes: list[Line] = [Styled(text, "yellow") for text in _notes(status)] if party else [nobody_joined("")]
    groups = ["; ".join(status_details.group_texts(status))] if status.groups else []
    lines: list[Line] = [_heading(status, columns), *_table(party, status, columns), *groups, *notes[:2]]
    return [_cut_to_width(line, columns) for line in lines[:rows]]


def _heading(status: Status, columns: int) -> Line:
    parts = [moment(status.now, status.info), *_places(status)]
    if status.groups:
        parts.append(" / ".join(group.name or _("others") for group in status.groups))
    if status.camps:
        parts.append(_("in camp"))
    parts += [status.info.campaign, f"#{status.entries}"]
    text = cut(harmless("── " + " · ".join(parts) + " "), columns)
    return Styled(text + "─" * (min(columns, 100) - width(text)), "dim")


def _places(status: Status) -> list[str]:
    """Where the party is, without the watches, which would push the rest out of sight."""
    if status.needs_place:
        return [_("no place given")]
    texts = (place_text(place.name, place.safe, False, {}, (), status.info) for place in status.places)
    return list(dict.fromkeys(texts))


def _notes(status: Status) -> list[str]:
    notes = list(status_details.dangers(status))
    if status.problems:
        text = ngettext(
            "{count} entry has a problem: {command}", "{count} entries have problems: {command}", status.problems
        )
        notes.append(text.format(count=status.problems, command=shown_line(Audit())))
    return notes


def _table(party: list[CharacterStatus], status: Status, columns: int) -> list[Line]:
    lines: list[Line] = []
    for character, pieces in zip(party, aligned([_cells(character, columns) for character in party]), strict=True):
        alerts = "; ".join(status_details.alerts(character, status.info, ""))
        others = "; ".join(status_details.conditions(character, status.info))
        lines.append([*pieces, Styled(alerts, "bold red"), "; " * bool(alerts and others), others])
    return lines


def _cells(character: CharacterStatus, columns: int) -> list[Styled]:
    name, bar, hp, dice, *_others = party_cells(character)
    is_wide = columns >= _NARROWEST_WITH_BARS
    return [
        Styled(cut(name, _LONGEST_NAME if is_wide else _SHORT_NAME), "bold"),
        Styled(bar if is_wide else "", health_colour(character)),
        Styled(hp, "" if is_wide else health_colour(character)),
        Styled(dice, "dim"),
        Styled(_exhaustion(character), "yellow"),
    ]


def _exhaustion(character: CharacterStatus) -> str:
    return _("exh. {level}").format(level=character.exhaustion) if character.exhaustion else ""


def _several_to_a_row(party: list[CharacterStatus], columns: int, rows: int) -> list[Line]:
    lines = _wrapped_into_rows([_brief(character) for character in party], columns)
    if len(lines) > rows:
        # If some must be left out, it is the dead and the unhurt.
        worst_first = sorted(party, key=lambda c: (c.life == "dead", c.hp / max(c.max_hp, 1)))
        lines = _wrapped_into_rows([_brief(character) for character in worst_first], columns - len(f" +{len(party)}"))[
            :rows
        ]
        lines[-1].append([Styled(f"+{len(party) - sum(map(len, lines))}", "dim")])
    return [_cut_to_width([piece for brief in line for piece in brief], columns) for line in lines]


def _brief(character: CharacterStatus) -> list[str]:
    name, _bar, hp, *_others = party_cells(character)
    urgent = "" if character.life == "up" else _(LIFE_NAMES[character.life])
    marks = [Styled(urgent, "bold red"), Styled(_exhaustion(character), "yellow")]
    return [
        Styled(cut(name, _SHORT_NAME), "bold"),
        Styled("!" * bool(character.saves_due or character.days_behind), "bold red"),
        Styled(f" {hp}", health_colour(character)),
        *(Styled(f" {mark}", mark.style) for mark in marks if mark),
        _GAP,
    ]


def _wrapped_into_rows(briefs: list[list[str]], columns: int) -> list[list[list[str]]]:
    lines: list[list[list[str]]] = []
    used = columns
    for brief in briefs:
        size = width(plain(brief))
        if used + size > columns:
            lines.append([])
            used = 0
        lines[-1].append(brief)
        used += size
    return lines


def _cut_to_width(line: Line, columns: int) -> Line:
    pieces = []
    for piece in [line] if isinstance(line, str) else line:
        if columns > 0:
            pieces.append(Styled(cut(harmless(piece), columns), getattr(piece, "style", "")))
            columns -= width(piece)
    return pieces
