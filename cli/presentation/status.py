"""The party on one screen of 80 columns."""

from collections.abc import Iterable, Iterator
from math import ceil

from cli.language import _, ngettext
from cli.lines import Suggested, suggested
from cli.output import Line, Styled, aligned, filled, harmless, padded, width
from cli.parsing.read_commands import Audit
from cli.presentation import status_details
from cli.presentation.words.units import SEVERAL, die, duration, keys_by_text, moment, party_or_names
from projections.queries.status import CharacterStatus, Status

COLUMNS = 80
_BAR_CELLS = 10
_LONGEST_NAME = 20
_LONGEST_DICE = 22


def status_lines(status: Status, prefix: str) -> Iterator[Line]:
    info = status.info
    entries = ngettext("{count} entry", "{count} entries", status.entries).format(count=status.entries)
    heading = " | ".join([info.campaign, moment(status.now, info), info.rules.name, entries])
    yield from _wrapped("", heading, "bold")
    if status.characters:
        yield from party_lines(status, prefix)
    else:
        yield from _wrapped("", nobody_joined(prefix))
    rests = status_details.party_rests(status)
    sections: dict[str, list[Line]] = {
        _("Place"): list(status_details.place_lines(status, prefix)),
        _("Groups"): list(status_details.group_texts(status)),
        _("Rests"): [f"{kind}: {text}" for kind, text in rests.items()],
        _("Camp"): list(status_details.camp_texts(status)) if status.camps else [],
        _("Supplies"): [status_details.supplies_text(status)] if status.supplies else [],
        _("Next"): [*status_details.dangers(status), *status_details.offer_lines(status, prefix)],
    }
    label_width = max(map(width, sections)) + 2
    if any(sections.values()):
        yield ""
    for label, texts in sections.items():
        for index, text in enumerate(texts):
            yield from _wrapped(padded("" if index else label, label_width), text)
    if status.problems:
        text = ngettext(
            "{count} entry has a problem: {command}",
            "{count} entries have problems: {command}",
            status.problems,
        )
        yield from _wrapped("! ", filled(text, count=status.problems, command=suggested(Audit(), prefix)), "yellow")


def nobody_joined(prefix: str) -> Line:
    from projections.requests import Join

    example = Join(**{**Join.about.example, "name": _("Mira")})
    return filled(_("Nobody has joined. For example: {command}"), command=suggested(example, prefix))


def party_lines(status: Status, prefix: str) -> Iterator[Line]:
    headings = ["", _("HP"), "", _("Hit dice"), _("Exh."), _("Awake")]
    rows = [(character, party_cells(character)) for character in status.characters.values()]
    _names, *columns = zip(headings, *(cells for _character, cells in rows), strict=True)
    numbers = sum(max(map(width, column)) + 2 for column in columns)
    # The name gives way if the numbers are long.
    room = max(min(_LONGEST_NAME, COLUMNS - numbers), 4)
    table = [[Styled(heading, "dim") for heading in headings]]
    for character, (name, *cells) in rows:
        styles = ["bold", health_colour(character), "", "", "yellow" if character.exhaustion else "", ""]
        table.append(list(map(Styled, [cut(name, room), *cells], styles)))
    heading, *lines = aligned(table)
    alerts = {character.key: list(status_details.alert_lines(character, prefix)) for character, _cells in rows}
    said = keys_by_text((key, alert) for key, own in alerts.items() for alert in own if isinstance(alert, str))
    shared = {alert: keys for alert, keys in said.items() if len(keys) >= SEVERAL}
    yield heading
    for (character, _cells), line in zip(rows, lines, strict=True):
        yield line
        for alert in alerts[character.key]:
            if not isinstance(alert, str) or alert not in shared:
                yield from _wrapped("  ! ", alert, "bold red")
        yield from _wrapped("    ", "; ".join(status_details.bodily_conditions(character, status.info)))
        yield from _wrapped("    ", "; ".join(status_details.effects_on(character, status.info)), "cyan")
        yield from _wrapped("    ", "; ".join(status_details.resources(character)))
    for text, keys in shared.items():
        yield from _wrapped("! ", f"{party_or_names(keys, status.now, status.info)}: {text}", "bold red")


def party_cells(character: CharacterStatus) -> list[str]:
    dice = " ".join(
        f"{character.hit_dice[faces]}/{most} {die(faces)}" for faces, most in character.max_hit_dice.items()
    )
    temp = f" +{character.temp_hp}" if character.temp_hp else ""
    form = f" [{character.form.hp}/{character.form.max_hp}]" if character.form else ""
    return [
        harmless(character.name),
        _health_bar(character),
        f"{character.hp}/{character.max_hp}{temp}{form}",
        dice if len(dice) <= _LONGEST_DICE else f"{character.hd}/{character.level}",
        str(character.exhaustion or "-"),
        "-" if character.life == "dead" else duration(character.awake_minutes),
    ]


def _health_bar(character: CharacterStatus) -> str:
    # A full bar means unhurt, and an empty one means down.
    cells = ceil(character.hp * _BAR_CELLS / character.max_hp) if character.max_hp else 0
    if character.hp < character.max_hp:
        cells = min(cells, _BAR_CELLS - 1)
    return "█" * cells + "░" * (_BAR_CELLS - cells)


def health_colour(character: CharacterStatus) -> str:
    if character.hp * 2 > character.max_hp:
        return "green"
    return "yellow" if character.hp * 4 > character.max_hp else "red"


def cut(text: str, columns: int) -> str:
    if width(text) <= columns:
        return text
    from rich.cells import set_cell_size

    return set_cell_size(text, columns - 1) + "…"


def _wrapped(label: str, line: Line, style: str = "") -> Iterable[Line]:
    """Wraps a line to the screen, after its label.

    A suggested command is never broken, so that it can be copied, or made a button.
    """
    room = COLUMNS - width(label)
    rows: list[list[str]] = []
    for piece in filter(None, [line] if isinstance(line, str) else line):
        used = sum(map(width, rows[-1])) if rows else 0
        is_command = isinstance(piece, Suggested)
        kept = piece if is_command else Styled(piece, style)
        if rows and used + width(piece) <= room:
            rows[-1].append(kept)
        elif is_command or width(piece) <= room:
            rows.append([kept])
        else:
            from textwrap import wrap

            text = harmless(piece)
            parts = wrap(text, room if width(text) == len(text) else room // 2, break_on_hyphens=False)
            rows += ([Styled(part, style)] for part in parts)
            rows[-1].append(" " * text.endswith(" "))
    return [
        [Styled(label if not index else " " * width(label), style or "dim"), *row] for index, row in enumerate(rows)
    ]
