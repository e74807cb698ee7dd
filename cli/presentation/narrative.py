"""The history as a story: a fight is one sentence, and a rest another. The recap and the chronicles tell it."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from msgspec.structs import asdict

from cli.language import _
from cli.presentation.character_summaries import Fortunes
from cli.presentation.chronicle_text import findings_of
from cli.presentation.scenes import fight_title
from cli.presentation.words.entries import what_text
from cli.presentation.words.units import names, rest_name, secret_mark
from ledger import events
from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.episodes import LONGEST_LULL, sources_of
from projections.queries.chronicle_rows import Row
from projections.reading import Reading

# These have no line of their own. What they do to anyone is told with what happens around them.
_UNTOLD = (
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


class Weight(IntEnum):
    """What a short telling leaves out comes first."""

    DETAIL = 0
    EVENT = 1
    FIGHT = 2
    FALL = 3


class Told(NamedTuple):
    """One line: its `lead`, such as the fight's name; what came of it; lesser `details`; and the GM's own `words`."""

    weight: Weight
    at: int
    lead: str = ""
    text: str = ""
    details: str = ""
    words: str = ""
    secret: bool = False


class Beat(NamedTuple):
    """Entries that are told together: a span with its hit dice and saves, or what happens between two spans.

    `scene` is the title of the scene that it opens.
    """

    rows: list[Row]
    lines: list[Told]
    fortunes: Fortunes
    scene: str


def beats(rows: Iterable[Row], reading: Reading) -> Iterator[Beat]:
    """`rows` come from `reading`, in game order."""
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return
    info = reading.info()
    at_start = reading.before(first.entry).status().characters.values()
    party = {each.key for each in at_start if each.present and each.life != "dead"}
    reached = 0
    in_order = reading.splits().in_filed_order(chain([first], rows), lambda row: (row.entry, row.event))
    for run in _runs(_rests_at_their_ends(in_order)):
        facts = [row for row in run if _stands(row)]
        fortunes = Fortunes(facts)
        party |= {key for row in facts if isinstance(row.event, events.Join | events.Revive) for key in row.event.who}
        told = [row for row in facts if not (reading.players and row.event.secret) or row.steps]
        lines = _Teller(told, party, info, reading.players).lines() if told else []
        if facts and isinstance(facts[0].event, events.Rest) and facts[0].event.at < reached:
            lines = [line._replace(at=facts[0].event.end) for line in lines]
        reached = max([reached, *(line.at for line in lines)])
        party -= {
            *fortunes.died,
            *(key for row in facts if isinstance(row.event, events.Leave) for key in row.event.who),
        }
        yield Beat(run, lines, fortunes, _scene_in(facts))


def _scene_in(facts: list[Row]) -> str:
    mark = facts[0].event if facts else None
    if not isinstance(mark, events.Scene):
        return ""
    return mark.title + secret_mark(mark.secret)


def sentence(text: str) -> str:
    return text and text[0].upper() + text[1:] + "." * (not text.endswith((".", "!", "?", "…")))


def _stands(row: Row) -> bool:
    return not row.undone and not isinstance(row.event, events.Correction)


def _is_part_of(span: Row, event: events.Event) -> bool:
    if isinstance(event, events.Spend):
        return event.rest == span.entry
    # A save that is due as a span starts comes of the one before.
    return isinstance(event, events.Save) and event.at > span.event.at


def _beside_the_fight(facts: list[Row], first_hit: Row) -> list[Row]:
    """What the road, hunger or a rest's hit dice did, and what had befallen anyone before it began."""
    earlier = {row.entry for row in facts[: facts.index(first_hit)]}
    return [
        row
        for row in facts
        if isinstance(row.event, events.Save | events.Meal | events.Spend)
        or (row.entry in earlier and isinstance(row.event, events.Afflict | events.Cure | events.Set))
    ]


def _rests_at_their_ends(rows: Iterable[Row]) -> Iterator[Row]:
    """A rest gives what it gives as it ends, so it is told after whatever disturbed it."""
    resting: list[Row] = []
    for row in rows:
        yield from (rest for rest in resting if rest.event.end <= row.event.at)
        resting = [rest for rest in resting if rest.event.end > row.event.at]
        if _stands(row) and isinstance(row.event, events.Rest):
            resting.append(row)
        else:
            yield row
    yield from resting


def _runs(rows: Iterable[Row]) -> Iterator[list[Row]]:
    run: list[Row] = []
    span: Row | None = None
    for row in rows:
        event = row.event
        if _stands(row) and not (span and _is_part_of(span, event)):
            opens = isinstance(event, events.Span | events.Camp | events.Scene | events.Session)
            if run and (span or opens or event.at - run[-1].event.at > LONGEST_LULL):
                yield run
                run = []
            span = row if isinstance(event, events.Span) else None
        run.append(row)
    yield run


class _Teller:
    def __init__(self, facts: list[Row], party: set[str], info: CampaignInfo, players: bool) -> None:
        self._players = players
        self._facts, self._party, self._info = facts, party, info

    def lines(self) -> list[Told]:
        facts = self._facts
        hits = [row for row in facts if isinstance(row.event, events.Damage)]
        chief = next(iter(hits or (row for row in facts if isinstance(row.event, events.Span) or row.steps)), facts[0])
        is_span = isinstance(chief.event, events.Span)
        joins = [row for row in facts if isinstance(row.event, events.Join) and row.event.dice]
        apart = {row.entry: row for row in _beside_the_fight(facts, chief)} if hits else {}
        first_apart = next(iter(apart.values()), None)
        lines = []
        for row in facts:
            # Those who are there from the start are part of the setting-up.
            if joins and row is joins[0] and not isinstance(facts[0].event, events.New):
                joined = names((key for each in joins for key in each.event.who), self._info)
                lines.append(Told(Weight.EVENT, row.event.at, text=_("{names} joined.").format(names=joined)))
            if row is chief:
                lines.append(self._summary(row, hits, [each for each in facts if each.entry not in apart]))
            if row is not chief or not is_span:
                lines.append(self._own_line(row))
            if row is first_apart:
                lines.append(self._summary(row, [], list(apart.values())))
            if row.findings:
                texts = self._lost_rest(row) if self._players else self._findings(row)
                lines += (Told(Weight.DETAIL, row.event.at, text=sentence(t), secret=row.event.secret) for t in texts)
        return [line for line in lines if line.lead or line.text or line.details or line.words]

    def _findings(self, row: Row) -> Iterator[str]:
        for is_problem, text in findings_of(row, self._info):
            if isinstance(row.event, events.Span) or (is_problem and not isinstance(row.event, events.Set)):
                yield text

    def _lost_rest(self, row: Row) -> Iterator[str]:
        """The rules' reasons are for the GM."""
        lost: dict[str, list[str]] = {}
        for found in row.findings if isinstance(row.event, events.RestTerms) else ():
            if found.code == "fell_back" or (found.void and found.code not in _ABSENCES):
                lost.setdefault(found.data["lesser"] if found.code == "fell_back" else "", []).append(found.who)
        for lesser, keys in lost.items():
            text = _("For {names}, it counted as: {rest}") if lesser else _("The rest did not count for {names}")
            yield text.format(names=names(dict.fromkeys(keys), self._info), rest=rest_name(lesser))

    def _summary(self, chief: Row, hits: list[Row], rows: list[Row]) -> Told:
        event, fortunes = chief.event, Fortunes(rows)
        text, details = " ".join(fortunes.harm(self._info)), " ".join(fortunes.help(self._info))
        lead, words, weight = "", "", Weight.EVENT if text else Weight.DETAIL
        if hits:
            lead, weight = sentence(fight_title(sources_of(row.event for row in hits), most=None)), Weight.FIGHT
        elif isinstance(event, events.Span):
            words = event.note
            if text or words or not isinstance(event, events.Wait | events.Exert) or asdict(event).get("march"):
                lead = sentence(self._span(event))
            if words or isinstance(event, events.RestTerms | events.Awake):
                weight = Weight.EVENT
        secret = any(row.event.secret for row in rows if row.steps and not isinstance(row.event, events.Sheet))
        is_fall = fortunes.dropped or fortunes.died or fortunes.revived
        return Told(Weight.FALL if is_fall else weight, event.at, lead, text, details, words, secret or event.secret)

    def _span(self, event: events.Span) -> str:
        is_plain_rest = isinstance(event, events.Rest) and event.minutes < DAY and not event.force
        text = (
            rest_name(event.rest) if is_plain_rest and isinstance(event, events.Rest) else what_text(event, self._info)
        )
        return text if self._party <= set(event.who) else f"{text} ({names(event.who, self._info)})"

    def _own_line(self, row: Row) -> Told:
        event, text = row.event, ""
        if (isinstance(event, events.Join) and not event.dice) or not isinstance(event, _UNTOLD):
            text = what_text(event, self._info)
        elif isinstance(event, events.Sheet) and event.dice and not isinstance(event, events.Join):
            text = _("level {level}").format(level=sum(count for count, _faces in event.dice))
        is_for_all = not event.who or (len(event.who) > 1 and self._party <= set(event.who))
        if text:
            text = sentence(text) if is_for_all else f"{names(event.who, self._info)}: {text}."
        own = [
            event.text if isinstance(event, events.Note) and not (event.secret and self._players) else "",
            event.note,
        ]
        return Told(Weight.EVENT, event.at, "", text, "", " — ".join(filter(None, own)), event.secret)
