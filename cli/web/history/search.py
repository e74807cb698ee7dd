"""History's search, which takes what the commands take: a scene, a rest, a time or an entry; or else any words."""

from contextlib import suppress
from typing import NamedTuple

from cli.parsing.command_lookup import command_name
from cli.presentation.scenes import detailed_title, session_title
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import moment
from ledger import events
from ledger.errors import BadInput
from projections.engine.name_lookup import PARTY
from projections.episodes import Episode
from projections.log import Filter
from projections.reading import Reading

MOST_FOUND = 30


class Found(NamedTuple):
    """A place in the story that fits, by its first entry."""

    entry: int
    when: str
    text: str


def search(reading: Reading, typed: str) -> list[Found]:
    """What fits, the latest first."""
    info = reading.info()

    def of_episode(episode: Episode) -> Found:
        if episode.kind == "entries":
            return of_entry(episode.first, reading.entry(episode.first).event)
        where = "" if episode.kind == "session" else f"{session_title(episode.session, '')}, "
        return Found(episode.first, where + moment(episode.start, info), detailed_title(episode, info))

    def of_entry(number: int, event: events.Event) -> Found:
        return Found(number, moment(event.at, info), entry_text(event, info))

    try:
        return [of_episode(reading.episode(typed))]
    except BadInput as error:
        if error.code == "several_scenes":
            return list(map(of_episode, reversed(error.data["episodes"])))
    with suppress(BadInput):
        then = reading.seen(reading.position(typed), reading.known_at)
        return [of_entry(row.entry, row.event) for row in then.log(limit=1).rows]
    return [of_entry(row.entry, row.event) for row in reversed(reading.log(_filter(reading, typed), MOST_FOUND).rows)]


def _filter(reading: Reading, typed: str) -> Filter:
    """Takes each word as a command, a character, or else a part of the text to look for."""
    kinds, who, text = [], [], []
    for word in typed.split():
        if (kind := command_name(word)) in events.KINDS:
            kinds.append(str(kind))
        elif _is_a_name(reading, word):
            who.append(word)
        else:
            text.append(word)
    return Filter(who=tuple(who) or PARTY, kinds=tuple(kinds), grep=" ".join(text))


def _is_a_name(reading: Reading, word: str) -> bool:
    with suppress(BadInput):
        return bool(reading.keys(word))
    return False
