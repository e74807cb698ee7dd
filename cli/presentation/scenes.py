"""Sessions, scenes, fights and rests in words, and the table of contents."""

from collections.abc import Iterator
from datetime import date

from cli.language import N_, _
from cli.output import Line, Styled, aligned
from cli.presentation.json_rows import Json
from cli.presentation.words.units import capitalized, moment, party_or_names, period, rest_name, with_details
from ledger.clock import DAY, time_text
from ledger.game_order import END
from ledger.name_matching import caseless, shortened
from projections.campaign_info import CampaignInfo
from projections.episodes import DOWNTIME, Episode

_WEEKDAYS = (N_("Mon"), N_("Tue"), N_("Wed"), N_("Thu"), N_("Fri"), N_("Sat"), N_("Sun"))
_MOST_SOURCES = 4


def session_title(number: int, title: str) -> str:
    return (_("Session {number}: {title}") if title else _("Session {number}")).format(number=number, title=title)


def episode_title(episode: Episode) -> str:
    if episode.kind == "session":
        return session_title(episode.session, episode.title)
    if episode.kind == "fight":
        return fight_title(episode.sources)
    if episode.kind == "rest":
        kinds = ", ".join(_("downtime") if kind == DOWNTIME else rest_name(kind) for kind in episode.rests)
        text = _("camp: {rest}").format(rest=kinds) if episode.until == END else kinds
        return capitalized(text)
    if episode.kind == "day":
        return _("Day {day}").format(day=episode.start // DAY + 1)
    return episode.title or entries_text(episode)


def detailed_title(episode: Episode, info: CampaignInfo) -> str:
    """Its title, with the foes of a scene or those who took a rest."""
    foes = [source for source in episode.sources if caseless(source) != caseless(episode.title)]
    details = [_listed(foes, _MOST_SOURCES)] if episode.kind == "scene" else []
    details += [party_or_names(episode.who, episode.start, info)] if episode.kind == "rest" else []
    return with_details(episode_title(episode), details)


def fight_title(sources: list[str], most: int | None = _MOST_SOURCES) -> str:
    return _("Fight: {sources}").format(sources=_listed(sources, most)) if sources else _("A fight")


def _listed(sources: list[str], most: int | None) -> str:
    if most is None:
        return ", ".join(sources)
    text = ", ".join(map(shortened, sources[:most]))
    return f"{text}…" if len(sources) > most else text


def entries_text(episode: Episode) -> str:
    return f"#{episode.first}" if episode.last == episode.first else f"#{episode.first}-#{episode.last}"


def real_date_text(recorded: str) -> str:
    return recorded and f"{_(_WEEKDAYS[date.fromisoformat(recorded).weekday()])} {recorded}"


def contents_lines(episodes: list[Episode], info: CampaignInfo) -> Iterator[Line]:
    rows = [
        [
            Styled(real_date_text(episode.recorded), "dim"),
            Styled(moment(episode.start, info), "dim"),
            Styled(entries_text(episode), "cyan"),
            Styled(episode_title(episode), "bold")
            if episode.kind == "session"
            else "  " + detailed_title(episode, info),
        ]
        for episode in episodes
    ]
    yield from aligned(rows) if rows else [_("No entries match.")]


def candidate_text(episode: Episode, info: CampaignInfo) -> str:
    where = [] if episode.kind == "session" else [session_title(episode.session, "")]
    when = [period(episode.start, episode.end, info)] if episode.kind == "rest" else []
    details = ", ".join(filter(None, [*when, *where, real_date_text(episode.recorded)]))
    return f"{entries_text(episode)}  {detailed_title(episode, info)}; {details}"


def episode_json(episode: Episode, info: CampaignInfo) -> Json:
    plain = ("kind", "title", "sources", "rests", "first", "last", "session", "recorded")
    return {key: getattr(episode, key) for key in plain} | {
        "who": [info.name(key) for key in episode.who],
        "at": time_text(episode.start),
        "end": time_text(episode.end),
    }
