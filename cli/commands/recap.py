"""The `recap` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.language import _
from cli.output import Line, Styled
from cli.parsing.read_commands import Recap
from cli.presentation.chronicle.summary import summary_sections
from cli.presentation.json_rows import Json
from cli.presentation.recap import recap_lines
from cli.presentation.scenes import session_title
from cli.presentation.stats import stats_json
from cli.presentation.words.units import period
from ledger import events
from projections.log import Filter
from projections.reading import Reading


def perform(question: Recap, context: Context) -> Answer:
    """Tells what the players know of a session or a scene, though the GM may name it by a secret word."""
    reference, own = question.entry, reading_of(question, context)
    players = context.campaign.seen(players=True).seen(own.at, own.known_at)
    if reference is None:
        wanted = Filter(session=players.read(_latest_session))
    elif (episode := own.episode(reference)).kind == "session":
        # A secret session has no number of its own for the players.
        known = (each.number for each in players.sessions() if each.after == episode.after)
        session = next(known, None)
        wanted = Filter(session=session, during=None if session else f"{episode.first}..{episode.last}")
    elif episode.kind == "day":
        wanted = Filter(start=episode.start, end=episode.end)
    elif episode.kind == "rest":
        wanted = Filter(start=f"#{episode.first}", end=f"#{episode.last}")
    else:
        wanted = Filter(during=episode)
    lines = _recap_of(wanted, players)
    return Answer(lambda: lines, lambda: {"text": "\n".join(lines)})


def _recap_of(wanted: Filter, players: Reading) -> list[str]:
    return players.read(lambda snapshot: _lines(snapshot, wanted))


def _latest_session(reading: Reading) -> int:
    """The number of the latest session in which anything has happened."""
    latest = reading.session()
    last = [row.entry for row in reading.log(Filter(session=latest.number), 1).rows]
    is_empty = last == [latest.entry]
    return latest.number - 1 if is_empty and latest.number > 1 else latest.number


def _lines(reading: Reading, wanted: Filter) -> list[str]:
    sections, party = list(summary_sections(reading.chronicle(wanted), reading)), reading.at_end_of(wanted).status()
    heading = party.info.campaign
    if wanted.session:
        heading = session_title(wanted.session, reading.session(wanted.session).title)
    if sections:
        heading += f" ({period(sections[0].rows[0].event.at, party.now, party.info)})"
    return recap_lines(heading, sections, party)


def previous_session_recap(number: int, session: events.Session, context: Context) -> tuple[list[Line], Json]:
    """The recap that follows the `session` command, as lines and as JSON. It is read out, so it holds no secrets."""
    players = context.campaign.seen(players=True)
    last = players.recap(number, session)
    lines: list[Line] = []
    if last and last.session:
        heading, *story = _recap_of(Filter(session=last.session.number), players)
        lines = ["", Styled(_("Recap: {heading}").format(heading=heading), "bold"), *story]
    return lines, {"recap": last and stats_json(last)}
