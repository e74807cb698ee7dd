"""The views that only show, which the GM and the players share."""

from collections.abc import Callable
from typing import Any

from flask import Flask, Response, request
from msgspec.structs import replace

from cli.presentation.evidence import evidence_lines
from cli.presentation.rules_handout import rule_sections
from cli.presentation.why import why_lines
from cli.web.change_notifier import Pulse
from cli.web.forms.request_form import requests_with_forms
from cli.web.routes.timeline import contents_view, latest_passages, timeline_view
from cli.web.view_cache import Pages, on_the_clocks
from ledger import events, limits
from ledger.number_parsing import entry_number, whole
from projections.queries.chronicle_rows import Row
from projections.reading import Reading
from projections.requests import Redo, Undo

ENTRIES_ON_THE_TABLE = 7
ISSUES_ON_A_PAGE = 40
STEPS_AT_FIRST = 40


def add_looking(app: Flask, pages: Pages, pulse: Pulse) -> None:
    def route(rule: str, template: str, view: Callable[..., dict[str, Any]]) -> None:
        app.add_url_rule(rule, template, lambda **parts: pages.show(template, lambda today: view(today, **parts)))

    route("/", "table.html", _table)
    route("/timeline", "timeline.html", timeline_view)
    route("/panel/scenes", "scenes.html", contents_view)
    route("/audit", "audit.html", _audit)
    route("/rules", "rules.html", lambda today: {"sections": rule_sections(today.rules())})
    route("/panel/why", "why.html", _why)
    route("/panel/entry/<number>", "entry.html", _entry)
    app.add_url_rule("/version", "version", lambda: Response(pulse.version(), mimetype="text/plain"))


def _table(today: Reading) -> dict[str, Any]:
    passages = latest_passages(today, ENTRIES_ON_THE_TABLE)[0]
    return {"status": today.status(), "passages": passages}


def _audit(today: Reading) -> dict[str, Any]:
    """In the audit's own order, which puts a cause above what follows from it."""
    report = today.audit()
    skipped = whole(request.args.get("skip", 0), 0, limits.ENTRIES)
    end = skipped + ISSUES_ON_A_PAGE
    problems, notes = (issues[skipped:end] for issues in (report.problems, report.notes))
    has_more = max(len(report.problems), len(report.notes)) > end
    return {
        "report": replace(report, problems=problems, notes=notes),
        "skipped": skipped,
        "next": end if has_more else None,
    }


def _why(today: Reading) -> dict[str, Any]:
    who, value = request.args.get("who", ""), request.args.get("value", "hp")
    is_whole = "all" in request.args
    explanation = on_the_clocks(today).why(
        who, value, from_start=is_whole, most=None if is_whole else STEPS_AT_FIRST + 1
    )
    has_more = bool(explanation.since)
    if not is_whole and len(explanation.steps) > STEPS_AT_FIRST:
        explanation, has_more = replace(explanation, steps=explanation.steps[-STEPS_AT_FIRST:], since=None), True
    return {"explanation": explanation, "value": value, "has_more": has_more, "lines": list(why_lines(explanation))}


def _entry(today: Reading, number: str) -> dict[str, Any]:
    """The entry is shown on the page's clocks. The buttons act on the ledger, so they go by how it reads today."""
    found = on_the_clocks(today).show(entry_number(number))
    row = Row(*today.entry(found.row.entry))
    event = row.event
    return {
        "row": row,
        "lines": list(evidence_lines(found)),
        "is_correction": isinstance(event, events.Correction),
        "has_form": event.kind in requests_with_forms() and not isinstance(event, events.Adoption),
        "undo": Undo((row.entry,)),
        "redo": Redo(row.entry),
    }
