"""Looking into the history: log, show, why, diff and audit."""

from typing import Any

from cli.commands.parameters import Words, argument, flag, option, who
from cli.commands.reading import Answer, ReadingCommand
from cli.context import Context
from cli.language import N_, _
from cli.output import warn
from ledger import limits
from ledger.numbers import entry_number, whole
from projections.log import Filter
from projections.reading import Reading

# Without a limit, the everyday `log` would slow down as the campaign grows.
ROWS_ON_SCREEN = 30
ROWS_IN_JSON = 200

FILTERS = [
    option(
        "--kind kinds",
        "KIND",
        N_("Only entries of this command, such as damage. May be repeated."),
        multiple=True,
    ),
    option("--from start", "TIME", N_("Only from this time on.")),
    option("--to end", "TIME", N_("Only up to this time.")),
    option("--session", "N", N_("Only this game session.")),
    option("--grep", "TEXT", N_("Only entries that hold this text.")),
]


def filter_of(given: dict[str, Any]) -> Filter:
    from cli.parsing.catalogue import command_name

    kinds = tuple(command_name(kind) or kind for listed in given.get("kinds", ()) for kind in listed.split(","))
    session = whole(given["session"], 1) if "session" in given else None
    fields: dict[str, Any] = given | {"kinds": kinds, "session": session}
    return Filter(**fields)


def _log(reading: Reading, table: Context, limit: str | None = None, **given: Any) -> Answer:
    from cli.presentation.log import log_json, log_lines

    wanted = filter_of(given)

    def fetched(usual: int) -> Any:
        is_narrowed = given.keys() - {"who"}
        log = reading.log(wanted, whole(limit, 1, limits.ENTRIES) if limit else None if is_narrowed else usual)
        if log.cut:
            text = _("These are the latest {count}. For more, add --limit N, a filter or --all.")
            warn([text.format(count=len(log.rows))])
        return log

    return Answer(lambda: log_lines(fetched(ROWS_ON_SCREEN)), lambda: log_json(fetched(ROWS_IN_JSON)))


def _show(reading: Reading, table: Context, entry: str) -> Answer:
    from cli.presentation.evidence import evidence_json, evidence_lines

    evidence = reading.show(entry_number(entry))
    return Answer(lambda: evidence_lines(evidence), lambda: evidence_json(evidence))


def _why(reading: Reading, table: Context, who: str, value: str = "hp", from_start: bool = False) -> Answer:
    from cli.presentation.why import why_json, why_lines

    explanation = reading.why(who, value, from_start=from_start)
    return Answer(lambda: why_lines(explanation), lambda: why_json(explanation))


def _diff(reading: Reading, table: Context, since: str) -> Answer:
    from cli.presentation.evidence import diff_json, diff_lines

    diff = reading.diff(entry_number(since))
    return Answer(lambda: diff_lines(diff), lambda: diff_json(diff))


def _audit(reading: Reading, table: Context) -> Answer:
    from cli.presentation.audit import audit_json, audit_lines

    audit = reading.audit()
    return Answer(lambda: audit_lines(audit, table.prefix), lambda: audit_json(audit), 1 if audit.problems else 0)


log_command = ReadingCommand(
    "log",
    _log,
    N_("List entries in game order.\n\nFor one character, with their running HP, hit dice and exhaustion."),
    [
        who(required=False),
        *FILTERS,
        flag("--all everything", N_("Every entry, with undone ones and corrections.")),
        option("--limit", "N", N_("Only the latest N. Default: 30 (200 in JSON), or all with a filter.")),
    ],
)
show_command = ReadingCommand(
    "show",
    _show,
    N_("Show one entry: what was typed, what it did, and its corrections."),
    [argument("entry", "N")],
)
why_command = ReadingCommand(
    "why",
    _why,
    N_(
        "Explain a number, step by step.\n\n"
        "VALUE is hp (the default), max_hp, temp_hp, hd, exhaustion, wounds, sleep or rest."
    ),
    [
        argument("who"),
        Words("value", "_", "[VALUE]", required=False),
        flag("--all from_start", N_("From the start, not from when it was last full or clear.")),
    ],
)
diff_command = ReadingCommand(
    "diff",
    _diff,
    N_("Show what has changed since an entry was recorded."),
    [option("--since", "N", N_("The entry to compare with."), required=True)],
)
audit_command = ReadingCommand("audit", _audit, N_("List every problem, each with a command that mends it."))
