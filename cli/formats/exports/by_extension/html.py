"""One self-contained HTML file."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from itertools import groupby
from typing import BinaryIO

from markupsafe import Markup

from cli.formats.exports.exporter import Exporter
from cli.formats.exports.selection import Selection
from cli.language import N_, _
from cli.presentation.html.environment import STYLE, environment
from cli.presentation.rules import rule_sections
from cli.presentation.story import Passage, session_heading
from ledger.clock import DAY
from ledger.order import CLOSING
from projections.queries.audit import Audit
from projections.queries.curves import Curves

# Over more days than this a chart shows only the trend, so the last week gets charts of its own.
_MOST_LEGIBLE_DAYS = 30
# Past this, a pixel stands for dozens of entries, and the trend is taken from the checkpoints.
_MOST_FACTS_PLOTTED = 20_000


def _write(selection: Selection, file: BinaryIO) -> None:
    style = STYLE.read_text(encoding="utf-8") + STYLE.with_name("export.css").read_text(encoding="utf-8")
    script = STYLE.with_name("search.js").read_text(encoding="utf-8")
    report = _audit(selection)
    pieces = (
        environment()
        .get_template("export.html")
        .stream(
            selection=selection,
            status=selection.party,
            stretches=_stretches(selection),
            sessions=_sessions(selection),
            report=report,
            problems=len({issue.finding.entry for issue in report.problems}),
            sections=rule_sections(selection.party.info.rules),
            style=Markup(style),
            script=Markup(script),
            policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)};"
            " img-src data:; base-uri 'none'; form-action 'none'",
        )
    )
    pieces.enable_buffering(20)
    file.writelines(piece.encode() for piece in pieces)


def _allowed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _audit(selection: Selection) -> Audit:
    """Of the selected entries and characters."""
    report = selection.reading.audit()
    if selection.is_filtered and (report.problems or report.notes):
        shown, who = {item.number for item in selection.reading.selected(selection.wanted)}, selection.characters
        for issues in (report.problems, report.notes):
            issues[:] = [i for i in issues if i.finding.entry in shown and (not who or i.finding.who in who)]
    return report


def _stretches(selection: Selection) -> Iterator[tuple[str, Curves]]:
    """The charts cover the time of the selected entries."""
    reading, wanted, who = selection.reading, selection.wanted, selection.characters
    if {wanted.start, wanted.end, wanted.session, wanted.during, wanted.recorded} == {None}:
        whole = reading.curves(keys=who, most_facts=_MOST_FACTS_PLOTTED)
    elif first := next(reading.selected(wanted), None):
        last = next(reading.selected(wanted, backwards=True))
        after, until = (first.event.at - 1, CLOSING), (last.event.end, CLOSING)
        whole = reading.curves(after, until, keys=who, most_facts=_MOST_FACTS_PLOTTED)
    else:
        return
    if whole.end - whole.start <= _MOST_LEGIBLE_DAYS * DAY:
        yield "", whole
    else:
        yield _("From start to end"), whole
        yield _("The last week"), reading.curves((whole.end - 7 * DAY, CLOSING), (whole.end, CLOSING), keys=who)


def _sessions(selection: Selection) -> Iterator[tuple[str, Iterator[tuple[str, Iterator[Passage]]]]]:
    """Headings, each with its days, each with its passages."""
    told = selection.passages(everything=True)
    for session, within in groupby(told, lambda passage: selection.session_at(passage.row.event.position)):
        yield session_heading(session), groupby(within, lambda passage: passage.day)


EXPORTER = Exporter(".html", "text/html", N_("A chronicle with charts, to read or print"), _write, rank=1)
