"""The answer to each question. Its wording is imported when it is asked: a command should pay only for its own."""

from functools import singledispatch
from typing import TYPE_CHECKING

from cli.commands.answer import Answer
from cli.context import Context
from cli.language import _
from cli.parsing import read_commands
from cli.parsing.command_lookup import command_name
from ledger import limits
from ledger.errors import BadInput
from ledger.number_parsing import entry_number, whole
from projections.reading import Reading

if TYPE_CHECKING:
    from projections.log import Filter

# Without a limit, the everyday `log` would slow down as the campaign grows.
ROWS_ON_SCREEN = 30
ROWS_IN_JSON = 200


def reading_of(clocks: read_commands.OnBothClocks, context: Context, *, players: bool = False) -> Reading:
    if [clocks.at, clocks.before, clocks.after].count(None) < 2:
        raise BadInput("two_moments", "Give only one of {field.at}, {field.before} and {field.after}.")
    reading = context.campaign.seen(clocks.at, _known_at(clocks, context, players=players), players=players)
    if clocks.before is not None:
        return reading.before(clocks.before)
    return reading if clocks.after is None else reading.after(clocks.after)


def filter_of(asked: read_commands.Filtered) -> "Filter":
    from projections.log import Filter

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


def _known_at(clocks: read_commands.OnBothClocks, context: Context, *, players: bool = False) -> int | None:
    return None if clocks.known_at is None else context.campaign.seen(players=players).last_recorded(clocks.known_at)


def _names_a_moment(clocks: read_commands.OnBothClocks) -> bool:
    return (clocks.at, clocks.before, clocks.after) != (None, None, None)


@singledispatch
def answer(question: read_commands.Question, context: Context) -> Answer:
    raise NotImplementedError(question.command)


@answer.register
def _status(question: read_commands.Status | read_commands.Replay, context: Context) -> Answer:
    from cli.presentation.status import status_lines
    from cli.presentation.status_json import status_json

    reading = reading_of(question, context)
    ask = reading.replay if isinstance(question, read_commands.Replay) else reading.status
    status = ask(question.who)
    return Answer(lambda: status_lines(status, context.prefix), lambda: status_json(status))


@answer.register
def _log(question: read_commands.Log, context: Context) -> Answer:
    from cli.presentation.log import log_json, log_lines

    wanted = filter_of(question)
    limit: int | None
    if question.limit is not None:
        limit = whole(question.limit, 1, limits.ENTRIES)
    else:
        is_narrowed = wanted != filter_of(read_commands.Log(who=question.who))
        limit = None if is_narrowed else ROWS_IN_JSON if question.as_json else ROWS_ON_SCREEN
    reading = reading_of(question, context)
    if question.scenes:
        return reading.read(lambda snapshot: _contents(snapshot, wanted, limit))
    log = reading.log(wanted, limit)
    return Answer(lambda: log_lines(log), lambda: log_json(log), asides=[_only_latest(len(log.rows))] * log.cut)


def _contents(reading: Reading, wanted: "Filter", limit: int | None) -> Answer:
    from cli.presentation.scenes import contents_lines, episode_json

    found, info = reading.scenes(wanted, limit), reading.info()
    is_cut = limit is not None and sum(each.kind != "session" for each in found) == limit
    asides = [_only_latest(limit or 0)] * is_cut
    return Answer(
        lambda: contents_lines(found, info), lambda: [episode_json(each, info) for each in found], asides=asides
    )


def _only_latest(count: int) -> str:
    return _("These are the latest {count}. For more, add --limit N, a filter or --all.").format(count=count)


@answer.register
def _show(question: read_commands.Show, context: Context) -> Answer:
    from cli.presentation.evidence import evidence_json, evidence_lines

    reading = reading_of(question, context)
    episode = reading.episode(question.entry)
    if episode.first != episode.last:
        clocks = {name: getattr(question, name) for name in read_commands.OnBothClocks.__struct_fields__}
        listed = _log(read_commands.Log(during=question.entry, **clocks), context)
        return listed._replace(asides=[_("It has several entries. For one in full, give its number.")])
    evidence = reading.show(episode.first)
    return Answer(lambda: evidence_lines(evidence), lambda: evidence_json(evidence))


@answer.register
def _why(question: read_commands.Why, context: Context) -> Answer:
    from cli.presentation.why import why_json, why_lines

    value = question.value.replace(" ", "_")
    explanation = reading_of(question, context).why(question.who, value, from_start=question.from_start)
    return Answer(lambda: why_lines(explanation), lambda: why_json(explanation))


@answer.register
def _plan(question: read_commands.Plan, context: Context) -> Answer:
    from cli.presentation.plan import plan_json, plan_lines

    plan = reading_of(question, context).plan(question.who, unsafe=question.unsafe, tended=question.tended)
    return Answer(lambda: plan_lines(plan, context.prefix), lambda: plan_json(plan))


@answer.register
def _stats(question: read_commands.Stats, context: Context) -> Answer:
    from cli.presentation.stats import stats_json, stats_lines

    stats = reading_of(question, context).stats(None if question.session is None else entry_number(question.session))
    return Answer(lambda: stats_lines(stats), lambda: stats_json(stats))


@answer.register
def _recap(question: read_commands.Recap, context: Context) -> Answer:
    from cli.commands.recap import recapped

    own = reading_of(question, context)
    return recapped(question.entry, own, context.campaign.seen(players=True).seen(own.at, own.known_at))


@answer.register
def _rules(question: read_commands.Rules, context: Context) -> Answer:
    """A rule set that is named needs no campaign."""
    from cli.presentation.rules_handout import rules_json, rules_lines
    from projections.engine.rules.loading import load_rules, options_of

    if question.rules and (_names_a_moment(question) or question.known_at is not None):
        raise BadInput("rules_have_no_time", "--at and --known-at are for the campaign's own rules. Name no set.")
    if question.options and not question.rules:
        raise BadInput(
            "option_without_rules",
            "An option belongs to a rule set. Name the set too.",
            remedies=[read_commands.Rules("e5e", ("quick-short",))],
        )
    rules = load_rules(question.rules, question.options) if question.rules else reading_of(question, context).rules()
    offered = options_of(question.rules) if question.rules else {}
    return Answer(lambda: rules_lines(rules, offered), lambda: rules_json(rules, offered))


@answer.register
def _audit(question: read_commands.Audit, context: Context) -> Answer:
    from cli.presentation.audit import audit_json, audit_lines

    audit = reading_of(question, context).audit()
    return Answer(lambda: audit_lines(audit, context.prefix), lambda: audit_json(audit), bool(audit.problems))


@answer.register
def _reconcile(question: read_commands.Reconcile, context: Context) -> Answer:
    from cli.commands.reconcile import reconciled

    return reconciled(question, reading_of(question, context), context)


@answer.register
def _diff(question: read_commands.Diff, context: Context) -> Answer:
    from cli.presentation.evidence import diff_json, diff_lines

    diff = reading_of(question, context).diff(question.since)
    return Answer(lambda: diff_lines(diff), lambda: diff_json(diff))


@answer.register
def _compare(question: read_commands.Compare, context: Context) -> Answer:
    from cli.commands.compare import compared

    return compared(question, reading_of(question, context), context)


@answer.register
def _verify(question: read_commands.Verify, context: Context) -> Answer:
    from cli.presentation.verify import verify_json, verify_lines

    result = context.campaign.verify(_known_at(question, context))
    if result.ok and _names_a_moment(question):
        # The chain runs in the order of recording, so game time narrows nothing; a mistyped one is still an error.
        reading_of(question, context).now()
    return Answer(lambda: verify_lines(result), lambda: verify_json(result), not result.ok)
