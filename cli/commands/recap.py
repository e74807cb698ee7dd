"""Telling a session or a scene to the players."""

from cli.commands.answer import Answer
from cli.presentation.narrative import beats
from cli.presentation.recap import recap_lines
from cli.presentation.scenes import session_title
from cli.presentation.words.units import period
from projections.log import Filter
from projections.reading import Reading


def recapped(reference: str | int | None, own: Reading, players: Reading) -> Answer:
    """The GM may name it by a secret word, though it is told as the `players` see it."""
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
    lines = recap_of(wanted, players)
    return Answer(lambda: lines, lambda: {"text": "\n".join(lines)})


def recap_of(wanted: Filter, players: Reading) -> list[str]:
    return players.read(lambda snapshot: _told(snapshot, wanted))


def _latest_session(reading: Reading) -> int:
    """One that has only just been opened has nothing to tell yet."""
    latest = reading.sessions()[-1]
    last = [row.entry for row in reading.log(Filter(session=latest.number), 1).rows]
    return latest.number - (last == [latest.entry] and latest.number > 1)


def _told(reading: Reading, wanted: Filter) -> list[str]:
    told, party = list(beats(reading.chronicle(wanted), reading)), reading.at_end_of(wanted).status()
    heading = party.info.campaign
    if wanted.session:
        heading = session_title(wanted.session, reading.sessions()[wanted.session - 1].title)
    if told:
        heading += f" ({period(told[0].rows[0].event.at, party.now, party.info)})"
    return recap_lines(heading, told, party)
