"""Entries in game order."""

from collections.abc import Iterator
from itertools import zip_longest

from cli.language import _
from cli.output import Line, Styled
from cli.presentation.entry_effects import marked_findings
from cli.presentation.json_rows import Json, entry_json
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import date, entry_clock, moment
from ledger.clock import DAY
from projections.log import Log
from projections.queries.chronicle_rows import Row, Vitals

_RUNNING = "{:>8} {:>4} {:>4}  "


def log_lines(log: Log) -> Iterator[Line]:
    info, day = log.info, None
    if not log.rows:
        yield _("No entries match.")
    digits = len(str(max((row.entry for row in log.rows), default=0))) + 1
    if log.character and log.rows:
        yield Styled(" " * (digits + 9) + _RUNNING.format(_("HP"), _("Dice"), _("Exh.")), "dim")
    # A span with entries inside it has its values where it ends, after theirs.
    ending: list[Row] = []
    for row, following in zip_longest(log.rows, log.rows[1:]):
        if log.character and row.after and following and following.event.at < row.event.end:
            ending.append(row)
        if row.event.at // DAY != day:
            day = row.event.at // DAY
            yield Styled(date(row.event.at, info), "bold")
        marks = [mark for mark, applies in ((_("[undone]"), row.undone), (_("[secret]"), row.event.secret)) if applies]
        yield [
            Styled(f"{f'#{row.entry}':>{digits + 1}}", "cyan"),
            Styled(f"{entry_clock(row.event):>6}  ", "dim"),
            _running(None if row in ending else row.after.get(log.character)) if log.character else "",
            Styled(" ".join([*marks, entry_text(row.event, info)]), "dim" if row.undone else ""),
        ]
        yield from marked_findings(row.findings, info, indent=digits + 9)
        for span in sorted(ending, key=lambda each: each.event.end):
            if following is None or following.event.at >= span.event.end:
                ending.remove(span)
                text = _("#{entry} ends at {time}").format(entry=span.entry, time=moment(span.event.end, info))
                yield [" " * (digits + 9), _running(span.after.get(log.character or "")), Styled(text, "dim")]


def _running(vitals: Vitals | None) -> str:
    if vitals is None:
        return _RUNNING.format("", "", "")
    return _RUNNING.format(f"{vitals.hp}/{vitals.max_hp}", vitals.hd, vitals.exhaustion)


def log_json(log: Log) -> list[Json]:
    rows = []
    for row in log.rows:
        vitals = row.after.get(log.character) if log.character else None
        rows.append(entry_json(row.entry, row.event, row.undone, log.info) | (vitals._asdict() if vitals else {}))
    return rows
