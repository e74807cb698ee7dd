"""The history in summary: a fight is one sentence, and a rest another. The recap and the exports show it."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from msgspec.structs import asdict

from cli.language import _
from cli.presentation.chronicle.character_totals import CharacterTotals
from cli.presentation.chronicle.grouping import grouped_rows, is_fact
from cli.presentation.scenes import fight_title
from cli.presentation.words.entries import what_text
from cli.presentation.words.findings import shown_findings
from cli.presentation.words.units import names, rest_name, secret_mark
from ledger import events
from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.episodes import sources_of
from projections.queries.chronicle_rows import Row
from projections.reading import Reading

# What these do to anyone goes into the totals. Any other kind of entry has a line of its own, from `words.entries`.
_WITHOUT_OWN_LINE = (
    events.New,
    events.Session,
    events.Scene,
    events.Sheet,
    events.Ability,
    events.Stock,
    events.Set,
    events.Claim,
    events.Observed,
    events.Rolled,
    events.End,
    events.Use,
    events.Regain,
    events.DeathSave,
    events.Stabilize,
    events.Revive,
    events.Save,
    events.Meal,
    events.Camp,
    events.Spend,
    events.SpendWithoutRest,
    events.Note,
)
# These findings are about someone who had no part in the rest.
_ABSENCES = ("dead", "away", "not_joined", "left_out")


class Importance(IntEnum):
    """How much a line matters. A summary that is too long drops the lowest first."""

    DETAIL = 0
    EVENT = 1
    FIGHT = 2
    FALL = 3


class SummaryLine(NamedTuple):
    """One line: its `lead`, such as the fight's name; what came of it; lesser `details`; and the GM's own `words`."""

    weight: Importance
    at: int
    lead: str = ""
    text: str = ""
    details: str = ""
    words: str = ""
    secret: bool = False


class SummarySection(NamedTuple):
    """A group of entries, with the lines that sum it up. `scene` is the title of the scene that it opens."""

    rows: list[Row]
    lines: list[SummaryLine]
    totals: CharacterTotals
    scene: str


def summary_sections(rows: Iterable[Row], reading: Reading) -> Iterator[SummarySection]:
    """Sums up `rows`, which come from `reading` in game order, a group at a time."""
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return
    info = reading.info()
    at_start = reading.before(first.entry).status().characters.values()
    party = {each.key for each in at_start if each.is_in_play}
    latest_time = 0
    in_order = reading.splits().in_filed_order(chain([first], rows), lambda row: (row.entry, row.event))
    for group in grouped_rows(in_order):
        facts = [row for row in group if is_fact(row)]
        totals = CharacterTotals(facts)
        party |= {key for row in facts if isinstance(row.event, events.Join | events.Revive) for key in row.event.who}
        visible = [row for row in facts if not (reading.players and row.event.secret) or row.steps]
        lines = _SectionWriter(visible, party, info, reading.players).lines() if visible else []
        if facts and isinstance(facts[0].event, events.Rest) and facts[0].event.at < latest_time:
            lines = [line._replace(at=facts[0].event.end) for line in lines]
        latest_time = max([latest_time, *(line.at for line in lines)])
        party -= totals.died.keys()
        party -= {key for row in facts if isinstance(row.event, events.Leave) for key in row.event.who}
        yield SummarySection(group, lines, totals, _scene_title(facts))


def _scene_title(facts: list[Row]) -> str:
    mark = facts[0].event if facts else None
    if not isinstance(mark, events.Scene):
        return ""
    return mark.title + secret_mark(mark.secret)


def _sentence(text: str) -> str:
    if not text:
        return ""
    ending = "" if text.endswith((".", "!", "?", "…")) else "."
    return text[0].upper() + text[1:] + ending


def _outside_the_fight(facts: list[Row], first_hit: Row) -> list[Row]:
    """The entries that do not count towards a fight: saves, meals, hit dice, and afflictions from before it."""
    earlier = {row.entry for row in facts[: facts.index(first_hit)]}
    return [
        row
        for row in facts
        if isinstance(row.event, events.Save | events.Meal | events.Spend)
        or (row.entry in earlier and isinstance(row.event, events.Afflict | events.Cure | events.Set))
    ]


class _SectionWriter:
    """Words the lines of one group of entries, for the GM or for the `players`."""

    def __init__(self, facts: list[Row], party: set[str], info: CampaignInfo, players: bool) -> None:
        self._players = players
        self._facts, self._party, self._info = facts, party, info

    def lines(self) -> list[SummaryLine]:
        facts = self._facts
        hits = [row for row in facts if isinstance(row.event, events.Damage)]
        eventful = [row for row in facts if isinstance(row.event, events.Span) or row.steps]
        main = (hits or eventful or facts)[0]
        is_span = isinstance(main.event, events.Span)
        joins = [row for row in facts if isinstance(row.event, events.Join) and row.event.dice]
        apart = {row.entry: row for row in _outside_the_fight(facts, main)} if hits else {}
        first_apart = next(iter(apart.values()), None)
        lines = []
        for row in facts:
            # Those who are there from the start are part of the setting-up.
            if joins and row is joins[0] and not isinstance(facts[0].event, events.New):
                joined = names((key for each in joins for key in each.event.who), self._info)
                lines.append(
                    SummaryLine(Importance.EVENT, row.event.at, text=_("{names} joined.").format(names=joined))
                )
            if row is main:
                lines.append(self._summary(row, hits, [each for each in facts if each.entry not in apart]))
            if row is not main or not is_span:
                lines.append(self._own_line(row))
            if row is first_apart:
                lines.append(self._summary(row, [], list(apart.values())))
            if row.findings:
                texts = self._lost_rest(row) if self._players else self._findings(row)
                lines += (
                    SummaryLine(Importance.DETAIL, row.event.at, text=_sentence(t), secret=row.event.secret)
                    for t in texts
                )
        return [line for line in lines if line.lead or line.text or line.details or line.words]

    def _findings(self, row: Row) -> Iterator[str]:
        for is_problem, text in shown_findings(row.findings, self._info):
            if isinstance(row.event, events.Span) or (is_problem and not isinstance(row.event, events.Set)):
                yield text

    def _lost_rest(self, row: Row) -> Iterator[str]:
        """Says for whom a rest did not count, without the rules' reasons, which are for the GM."""
        lost: dict[str, list[str]] = {}
        for found in row.findings if isinstance(row.event, events.RestTerms) else ():
            if found.code == "fell_back":
                lost.setdefault(found.data["lesser"], []).append(found.who)
            elif found.void and found.code not in _ABSENCES:
                lost.setdefault("", []).append(found.who)
        for lesser, keys in lost.items():
            text = _("For {names}, it counted as: {rest}") if lesser else _("The rest did not count for {names}")
            yield text.format(names=names(dict.fromkeys(keys), self._info), rest=rest_name(lesser))

    def _summary(self, main: Row, hits: list[Row], rows: list[Row]) -> SummaryLine:
        """The line with the totals of `rows`, headed by the name of the fight or the span."""
        event, totals = main.event, CharacterTotals(rows)
        text = " ".join(totals.harm_sentences(self._info))
        details = " ".join(totals.resource_sentences(self._info))
        lead, words, weight = "", "", Importance.EVENT if text else Importance.DETAIL
        if hits:
            lead, weight = _sentence(fight_title(sources_of(row.event for row in hits), most=None)), Importance.FIGHT
        elif isinstance(event, events.Span):
            words = event.note
            if text or words or not isinstance(event, events.Wait | events.Exert) or asdict(event).get("march"):
                lead = _sentence(self._span(event))
            if words or isinstance(event, events.RestTerms | events.Awake):
                weight = Importance.EVENT
        secret = any(row.event.secret for row in rows if row.steps and not isinstance(row.event, events.Sheet))
        is_fall = totals.dropped or totals.died or totals.revived
        return SummaryLine(
            Importance.FALL if is_fall else weight, event.at, lead, text, details, words, secret or event.secret
        )

    def _span(self, event: events.Span) -> str:
        if isinstance(event, events.Rest) and event.minutes < DAY and not event.force:
            text = rest_name(event.rest)
        else:
            text = what_text(event, self._info)
        return text if self._party <= set(event.who) else f"{text} ({names(event.who, self._info)})"

    def _own_line(self, row: Row) -> SummaryLine:
        """The line of one entry, with the GM's note. It is empty if the entry has neither."""
        event, text = row.event, ""
        is_in_totals = isinstance(event, _WITHOUT_OWN_LINE) or (
            isinstance(event, events.Afflict | events.Cure) and any(step.value == "exhaustion" for step in row.steps)
        )
        if (isinstance(event, events.Join) and not event.dice) or not is_in_totals:
            text = what_text(event, self._info)
        elif isinstance(event, events.Sheet) and event.dice and not isinstance(event, events.Join):
            text = _("level {level}").format(level=sum(count for count, _faces in event.dice))
        is_for_all = not event.who or (len(event.who) > 1 and self._party <= set(event.who))
        if text:
            text = _sentence(text) if is_for_all else f"{names(event.who, self._info)}: {text}."
        own = [
            event.text if isinstance(event, events.Note) and not (event.secret and self._players) else "",
            event.note,
        ]
        return SummaryLine(Importance.EVENT, event.at, "", text, "", " — ".join(filter(None, own)), event.secret)
