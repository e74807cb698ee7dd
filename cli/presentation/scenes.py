"""Sessions, scenes and fights in words, and the table of contents."""

from collections.abc import Iterator
from datetime import date

from cli.language import N_, _
from cli.output import Line, Styled, aligned
from cli.presentation.json_rows import Json
from cli.presentation.words.units import moment
from ledger.clock import time_text
from ledger.text import shortened
from projections.episodes import Episode
from projections.info import CampaignInfo

_WEEKDAYS = (N_("Mon"), N_("Tue"), N_("Wed"), N_("Thu"), N_("Fri"), N_("Sat"), N_("Sun"))
_MOST_SOURCES = 4


def session_title(number: int, title: str) -> str:
    return (_("Session {number}: {title}") if title else _("Session {number}")).format(number=number, title=title)


def episode_title(episode: Episode) -> str:
    if episode.kind == "session":
        return session_title(episode.session, episode.title)
    if episode.kind == "fight":
        return fight_title(episode.sources)
    return episode.title or entries_text(episode)


def fight_title(sources: list[str], most: int | None = _MOST_SOURCES) -> str:
    return _("Fight: {sources}").format(sources=_listed(sources, most)) if sources else _("A fight")


def sources_text(episode: Episode) -> str:
    return _listed(episode.sources, _MOST_SOURCES)


def _listed(sources: list[str], most: int | None) -> str:
    return (
        ", ".join(sources) if most is None else ", ".join(map(shortened, sources[:most])) + "…" * bool(sources[most:])
    )


def entries_text(episode: Episode) -> str:
    return f"#{episode.first}" + f"-#{episode.last}" * (episode.last != episode.first)


def real_date_text(recorded: str) -> str:
    return recorded and f"{_(_WEEKDAYS[date.fromisoformat(recorded).weekday()])} {recorded}"


def contents_lines(episodes: list[Episode], info: CampaignInfo) -> Iterator[Line]:
    rows = [
        [
            Styled(real_date_text(episode.recorded), "dim"),
            Styled(moment(episode.start, info), "dim"),
            Styled(entries_text(episode), "cyan"),
            Styled(episode_title(episode), "bold") if episode.kind == "session" else "  " + _with_foes(episode),
        ]
        for episode in episodes
    ]
    yield from aligned(rows) if rows else [_("No entries match.")]


def candidate_text(episode: Episode) -> str:
    where = [] if episode.kind == "session" else [session_title(episode.session, "")]
    details = ", ".join(filter(None, [*where, real_date_text(episode.recorded)]))
    return f"{entries_text(episode)}  {_with_foes(episode)}; {details}"


def episode_json(episode: Episode) -> Json:
    plain = ("kind", "title", "sources", "first", "last", "session", "recorded")
    return {key: getattr(episode, key) for key in plain} | {
        "at": time_text(episode.start),
        "end": time_text(episode.end),
    }


def _with_foes(episode: Episode) -> str:
    title = episode_title(episode)
    return f"{title} ({sources_text(episode)})" if episode.kind == "scene" and episode.sources else title
