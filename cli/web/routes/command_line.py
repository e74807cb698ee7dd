"""The command line on the page, and the answers to commands that only read."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from flask import Blueprint, request

from cli.commands.adopt import requests_of
from cli.commands.dispatch import answer_to
from cli.language import _
from cli.lines import empty_line
from cli.output import Line, Styled, aligned, json_text
from cli.parsing.command_lookup import every_command
from cli.parsing.invocation import Help, Record, parse
from cli.parsing.read_commands import ReadCommand, Recap
from cli.parsing.shorthand import asks_for_guide, full_words
from cli.parsing.terminal_commands import Adopt, Edit
from cli.presentation.help import help_lines
from cli.web.access.allowed_commands import check_allowed, is_offered
from cli.web.recording.submissions import Submissions
from cli.web.rendering import address
from cli.web.replies.reply import Reply
from cli.web.routes.gm_responses import records_once
from projections.command_fields import DeclaredCommand

MOST_LINES = 2_000

blueprint = Blueprint("command_line", __name__)


@blueprint.post("/line")
@records_once
def run_line(submissions: Submissions) -> Reply:
    line = request.form.get("line", "")
    words = full_words(line, submissions.campaign.status())
    if not words:
        raise empty_line()
    asked = Help() if asks_for_guide(words) or words in (["--help"], ["-h"]) else parse(words, line.strip())
    if isinstance(asked, Record):
        return submissions.record([asked.request], show_first="preview" in request.form or asked.dry_run)
    return run_command(asked, submissions)


def run_command(asked: DeclaredCommand | Help, submissions: Submissions) -> Reply:
    """Answers any command but a request: help, a question, `adopt` or `edit`."""
    if isinstance(asked, Help):
        return _answer(help_lines(asked.topic, "") if asked.topic else _catalogue_lines())
    if isinstance(asked, Adopt):
        return submissions.adopt(requests_of(asked, submissions.campaign.status()))
    if isinstance(asked, Edit) and not asked.file:
        return Reply("answer", [], link=(_("Edit as text"), address("panel/edit", part=" ".join(asked.part) or None)))
    check_allowed(asked)
    assert isinstance(asked, ReadCommand)
    found = answer_to(asked, submissions.context)
    lines = json_text(found.json()).splitlines() if getattr(asked, "as_json", False) else found.lines()
    reply = _answer([*found.asides, *lines])
    if isinstance(asked, Recap):
        reply.prose, reply.recap = True, found.json()["text"]
    return reply


def _answer(said: Iterable[Line]) -> Reply:
    rest = iter(said)
    lines = list(islice(rest, MOST_LINES))
    if more := sum(1 for _line in rest):
        lines.append(_("...and {count} more lines; narrow the question.").format(count=more))
    return Reply("answer", lines)


def _catalogue_lines() -> Iterator[Line]:
    for topic, kinds in groupby(filter(is_offered, every_command().values()), lambda kind: kind.about.topic):
        yield Styled(_(topic), "bold")
        yield from aligned([[Styled(kind.command, "cyan"), _(kind.about.summary)] for kind in kinds], indent=2)
    yield _("For one command, type help and its name.")
