"""The views that only show, which the GM and the players share."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from flask import Flask, Response, request
from msgspec.structs import replace

from cli.presentation.evidence import evidence_lines
from cli.presentation.rules import rule_sections
from cli.presentation.why import why_lines
from cli.web.labels import TITLES
from cli.web.pages import Pages, on_the_clocks
from cli.web.pulse import Pulse
from cli.web.timeline import latest_passages, timeline_view
from ledger import events, limits
from ledger.numbers import entry_number, whole
from ledger.order import END
from projections.queries.audit import audit
from projections.queries.evidence import evidence
from projections.queries.why import why
from projections.reading import status
from projections.snapshots.history import History

ENTRIES_ON_THE_TABLE = 7
ISSUES_ON_A_PAGE = 40


def add_looking(app: Flask, pages: Pages, pulse: Pulse) -> None:
    def route(rule: str, template: str, view: Callable[..., dict[str, Any]]) -> None:
        app.add_url_rule(rule, template, lambda **parts: pages.show(template, lambda today: view(today, **parts)))

    route("/", "table.html", _table)
    route("/timeline", "timeline.html", timeline_view)
    route("/audit", "audit.html", _audit)
    route("/rules", "rules.html", lambda today: {"sections": rule_sections(today.info.rules)})
    route("/panel/why", "why.html", _why)
    route("/panel/entry/<number>", "entry.html", _entry)
    app.add_url_rule("/version", "version", lambda: Response(pulse.version(), mimetype="text/plain"))


def _table(today: History) -> dict[str, Any]:
    return {"status": status(today), "passages": latest_passages(today, END, ENTRIES_ON_THE_TABLE)[0]}


def _audit(today: History) -> dict[str, Any]:
    """The newest first."""
    report = audit(today)
    skipped = whole(request.args.get("skip", 0), 0, limits.ENTRIES)
    end = skipped + ISSUES_ON_A_PAGE
    problems, notes = (list(islice(reversed(issues), skipped, end)) for issues in (report.problems, report.notes))
    has_more = max(len(report.problems), len(report.notes)) > end
    return {
        "report": replace(report, problems=problems, notes=notes),
        "skipped": skipped,
        "next": end if has_more else None,
    }


def _why(today: History) -> dict[str, Any]:
    history = on_the_clocks(today)
    explanation = why(history, request.args.get("who", ""), request.args.get("value", "hp"))
    return {"explanation": explanation, "lines": list(why_lines(explanation))}


def _entry(today: History, number: str) -> dict[str, Any]:
    found = evidence(today, entry_number(number))
    event = found.row.event
    return {
        "row": found.row,
        "lines": list(evidence_lines(found)),
        "is_correction": isinstance(event, events.Correction),
        "has_form": event.kind in TITLES,
    }
