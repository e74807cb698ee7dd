"""The `log` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.language import _
from cli.parsing import read_commands
from cli.parsing.command_lookup import command_name
from cli.presentation.log import log_json, log_lines
from cli.presentation.scenes import contents_lines, episode_json
from ledger import limits
from ledger.number_parsing import whole
from projections.log import Filter
from projections.reading import Reading

# Without a limit, the everyday `log` would slow down as the campaign grows.
ROWS_ON_SCREEN = 30
ROWS_IN_JSON = 200


def perform(question: read_commands.Log, context: Context) -> Answer:
    wanted = filter_of(question)
    limit = _limit(question, wanted)
    reading = reading_of(question, context)
    if question.scenes:
        return reading.read(lambda snapshot: _table_of_contents(snapshot, wanted, limit))
    log = reading.log(wanted, limit)
    asides = [_only_latest(len(log.rows))] if log.cut else []
    return Answer(lambda: log_lines(log), lambda: log_json(log), asides=asides)


def _limit(question: read_commands.Log, wanted: Filter) -> int | None:
    """How many rows to show. With any filter but a name, it is all of them."""
    if question.limit is not None:
        return whole(question.limit, 1, limits.ENTRIES)
    if wanted != filter_of(read_commands.Log(who=question.who)):
        return None
    return ROWS_IN_JSON if question.as_json else ROWS_ON_SCREEN


def filter_of(asked: read_commands.FilterOptions) -> Filter:
    return Filter(
        who=asked.who,
        kinds=tuple(command_name(kind) or kind for listed in asked.kinds for kind in listed.split(",")),
        start=asked.since,
        end=asked.to,
        session=None if asked.session is None else whole(asked.session, 1),
        during=asked.during,
        recorded=asked.recorded,
        grep=asked.grep,
        everything=asked.everything,
    )


def _table_of_contents(reading: Reading, wanted: Filter, limit: int | None) -> Answer:
    found, info = reading.scenes(wanted, limit), reading.info()
    is_cut = limit is not None and sum(each.kind != "session" for each in found) == limit
    asides = [_only_latest(limit or 0)] if is_cut else []
    return Answer(
        lambda: contents_lines(found, info), lambda: [episode_json(each, info) for each in found], asides=asides
    )


def _only_latest(count: int) -> str:
    return _("These are the latest {count}. For more, add --limit N, a filter or --all.").format(count=count)
