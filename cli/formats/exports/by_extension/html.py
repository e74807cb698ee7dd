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
from cli.presentation.chronicle.entries import ChronicleEntry
from cli.presentation.chronicle.summary import Importance, SummarySection
from cli.presentation.html.environment import STYLE, environment
from cli.presentation.rules_handout import rule_sections
from cli.presentation.scenes import real_date_text, session_title
from ledger.clock import DAY
from ledger.game_order import CLOSING
from projections.queries.audit import Audit
from projections.queries.chart_series import Curves

_Folded = tuple[SummarySection, list[ChronicleEntry]]

# Over more days than this a chart shows only the trend, so the last week gets charts of its own.
_MOST_LEGIBLE_DAYS = 30
# Past this, a pixel stands for dozens of entries, and the trend is taken from the checkpoints.
_MOST_FACTS_PLOTTED = 20_000


def _write(selection: Selection, file: BinaryIO) -> None:
    style, script = _joined(STYLE.name, "export.css", "beats.css"), _joined("search.js", "beats.js")
    report = _audit(selection)
    pieces = (
        environment()
        .get_template("export.html")
        .stream(
            selection=selection,
            status=selection.party,
            stretches=_stretches(selection),
            sessions=_sessions(selection),
            fall=Importance.FALL,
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


def _joined(*files: str) -> str:
    return "".join(STYLE.with_name(name).read_text(encoding="utf-8") for name in files)


def _allowed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _audit(selection: Selection) -> Audit:
    """The audit of the selected entries and characters."""
    report = selection.reading.audit()
    if selection.is_filtered and (report.problems or report.notes):
        shown, who = {item.number for item in selection.reading.selected(selection.wanted)}, selection.characters
        for issues in (report.problems, report.notes):
            issues[:] = [i for i in issues if i.finding.entry in shown and (not who or i.finding.who in who)]
    return report


def _stretches(selection: Selection) -> Iterator[tuple[str, Curves]]:
    """The stretches of time for the charts, which cover the selected entries."""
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


def _sessions(selection: Selection) -> Iterator[tuple[str, str, Iterator[tuple[str, Iterator[_Folded]]]]]:
    """Headings with their real dates, each with its days, each with its beats."""
    told = selection.beats(with_passages=True, everything=True)
    for session, within in groupby(told, lambda pair: selection.session_of(pair[0].rows[0])):
        days = groupby(_without_silences(within), lambda pair: pair[1][0].day)
        yield session_title(session.number, session.title), real_date_text(selection.played(session)), days


def _without_silences(told: Iterator[_Folded]) -> Iterator[_Folded]:
    """Folds each entry with nothing to tell, such as a wait, under the line before it on that day."""
    held: _Folded | None = None
    for beat, passages in told:
        if held and not (beat.lines or beat.scene) and passages[0].day == held[1][0].day:
            held[1].extend(passages)
        else:
            yield from [held] if held else ()
            held = beat, passages
    yield from [held] if held else ()


EXPORTER = Exporter(".html", "text/html", N_("A chronicle with charts, to read or print"), _write, rank=1)
