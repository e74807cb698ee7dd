"""Totals of a campaign or of one session, from one pass of the fold."""

from collections import Counter, deque
from collections.abc import Iterator

from msgspec import Struct, field

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import BEGINNING, Position
from ledger.name_matching import caseless
from ledger.timeline import Fact
from projections.campaign_info import CampaignInfo
from projections.engine.fold import Fold
from projections.engine.resource_names import PACT, SLOTS
from projections.engine.rules.model import RuleSet
from projections.engine.steps_and_findings import Step
from projections.episodes import GameSession, just_before
from projections.queries.step_redaction import redacted_steps
from projections.snapshots.history import History
from projections.snapshots.player_visible_state import known_place

_NOTES_KEPT = 10
_NOT_HEALING = ("joined", "sheet", "set", "spared", "rose_with_maximum", "effect_gave", "changed")


class CharacterTotals(Struct):
    """One character's totals.

    `damage` is after resistances, and includes what temporary HP and forms took and what went past 0.
    """

    damage: int = 0
    hits: int = 0
    hardest_hit: int = 0
    healed: int = 0
    dropped: int = 0
    deaths: int = 0
    dice_spent: int = 0
    slots_spent: int = 0
    # Drops to 0 that an effect turned aside.
    spared: int = 0
    nights_hungry: int = 0
    nights_thirsty: int = 0
    rests: Counter[str] = field(default_factory=Counter)


class TimeInPlace(Struct):
    """All the time that any of the party spent in places of one name and safety."""

    name: str
    safe: bool
    minutes: int = 0


class Stats(Struct):
    """The totals of a campaign or a session.

    Damage with no source or type is under the empty text. `notes` are the last few that are not secret.
    """

    info: CampaignInfo
    session: GameSession | None
    start: int
    end: int
    characters: dict[str, CharacterTotals] = {}
    by_source: Counter[str] = field(default_factory=Counter)
    by_type: Counter[str] = field(default_factory=Counter)
    rests: Counter[str] = field(default_factory=Counter)
    notes: list[str] = []
    healing_by_source: Counter[str] = field(default_factory=Counter)
    # By name: how often an effect began on someone, and the uses spent of each ability.
    effects: Counter[str] = field(default_factory=Counter)
    uses: Counter[str] = field(default_factory=Counter)
    places: list[TimeInPlace] = []


def stats(history: History, session: int | None = None) -> Stats:
    chosen = None if session is None else history.outline.session_numbered(session, history.until)
    return _TotalsCounter(history, chosen).until(min(chosen.until, history.until) if chosen else history.until)


def recap(history: History, number: int, mark: events.Event) -> Stats | None:
    """The totals of the session that the `session` entry with this number ends, or would end. None for the first."""
    boundary = just_before(mark)
    sessions = history.outline.sessions(history.until)
    ended = sessions[sessions.index_at(boundary)]
    if ended.entry == number:
        return None
    found = _TotalsCounter(history, ended).until(boundary)
    eventful = found.end > found.start or found.by_type
    return found if eventful or ended.entry else None


def is_healing(step: Step) -> bool:
    return step.value in ("hp", "form") and step.after > step.before and step.rule not in _NOT_HEALING


class _TotalsCounter:
    def __init__(self, history: History, session: GameSession | None) -> None:
        self._history = history
        self._after = session.after if session else BEGINNING
        start = max(self._after[0], history.beginning.at)
        self._stats = Stats(history.info, session, start, start)
        self._notes: deque[str] = deque(maxlen=_NOTES_KEPT)
        self._spellings: dict[str, str] = {}
        # Several steps tell of one night or one party's rest. These remember the last that was counted.
        self._last_night: dict[str, int] = {}
        self._last_rest: dict[str, tuple[int, int]] = {}
        self._stays: dict[tuple[str, bool], TimeInPlace] = {}
        self._staying: tuple[int, set[tuple[str, bool]]] = start, set()

    def until(self, position: Position) -> Stats:
        self._extent = extent = self._history.outline.splits.extent(self._after, position)
        fold = self._history.fold_to(extent.after)
        fold.tracing = True
        found = self._stats
        found.characters = {key: CharacterTotals() for key, each in fold.state.characters.items() if each.takes_part}
        self._move_on(fold, found.start)
        fold.apply(self._watched(fold))
        found.end = max(min(position[0], self._history.now), found.start)
        fold.advance(min(position[0], found.end))
        self._take_steps(fold, fold.rules, None)
        self._move_on(fold, found.end)
        found.places = list(self._stays.values())
        found.notes = list(self._notes)
        return found

    def _watched(self, fold: Fold) -> Iterator[Fact]:
        for fact in self._history.timeline.facts(self._extent.after, self._extent.until):
            # Rests that end as other rules are adopted were judged by these.
            rules = fold.rules
            yield fact
            event = fact[1]
            if isinstance(event, events.Place):
                self._move_on(fold, max(event.at, self._staying[0]))
            elif isinstance(event, events.Note) and self._extent.holds(*fact):
                self._notes += [] if self._history.is_secret(CorrectedEntry(*fact)) else [event.text]
            self._take_steps(fold, rules, fact)

    def _move_on(self, fold: Fold, minute: int) -> None:
        """Counts the time in the places where they have been, and notes where they are now."""
        since, places = self._staying
        for key in places:
            self._stays[key].minutes += minute - since
        self._staying = minute, set()
        history, party = self._history, (c for c in fold.state.characters.values() if c.takes_part)
        known = (known_place(history.outline, history.secrets, c) if history.players else c.place for c in party)
        for entry in sorted({each.entry for each in known if each}):
            if isinstance(place := self._history.shown(self._history.corrected(entry)).event, events.Place):
                self._stays.setdefault(key := (caseless(place.name), place.safe), TimeInPlace(place.name, place.safe))
                self._staying[1].add(key)

    def _take_steps(self, fold: Fold, rules: RuleSet, fact: Fact | None) -> None:
        characters = self._stats.characters
        for step in redacted_steps(self._history, fold.steps):
            if not step.who or (self._extent.filed and not self._counts(step, fact)):
                continue
            tally = characters.get(step.who) or characters.setdefault(step.who, CharacterTotals())
            if step.rule == "damage" and fact:
                self._hit(tally, step, fact)
            elif is_healing(step):
                self._healing(tally, step, fact)
            elif step.rule == "spared":
                tally.spared += 1
            elif step.rule == "ability_used":
                tally.slots_spent += (step.before - step.after) * (step.data["name"] in (*SLOTS, PACT))
                self._stats.uses[step.data["name"]] += step.before - step.after
            elif step.rule == "effect_began":
                self._stats.effects[step.data["name"]] += 1
            elif step.value == "life":
                tally.dropped += step.before == "up" and step.after != "up"
                tally.deaths += step.after == "dead"
            elif step.rule in ("die_spent", "spare_spent"):
                tally.dice_spent += 1
            elif step.rule == "went_short":
                self._night(tally, step, step.data["fed"], step.data["watered"])
            elif step.rule == "rested":
                self._rest(tally, step, rules)
        fold.steps.clear()
        fold.findings.clear()

    def _counts(self, step: Step, fact: Fact | None) -> bool:
        """Whether a step belongs in these totals.

        In a split party, some steps between the session's ends come from another session's entries.
        """
        after, until = self._extent.filed_range
        if step.entry in self._extent.filed:
            return after < self._extent.filed[step.entry] <= until
        return self._extent.holds(*fact) if fact and fact[0] == step.entry else after[0] < step.at <= until[0]

    def _hit(self, tally: CharacterTotals, step: Step, fact: Fact) -> None:
        hit, amount = fact[1], step.data["amount"]
        assert isinstance(hit, events.Damage)
        tally.damage += amount
        tally.hits += 1
        tally.hardest_hit = max(tally.hardest_hit, amount)
        self._add(self._stats.by_source, hit.source, amount)
        for part, (_, _, taken) in zip(hit.parts, step.data["parts"] or (), strict=False):
            self._add(self._stats.by_type, part.type, taken)
        if not hit.parts:
            self._add(self._stats.by_type, hit.type, amount)

    def _healing(self, tally: CharacterTotals, step: Step, fact: Fact | None) -> None:
        tally.healed += step.after - step.before
        if step.rule == "heal" and fact and isinstance(healing := fact[1], events.Heal):
            self._add(self._stats.healing_by_source, healing.source, step.after - step.before)
        elif step.rule == "heal" and fact and isinstance(usage := fact[1], events.Use):
            self._add(self._stats.healing_by_source, usage.name, step.after - step.before)
        elif step.rule in ("effect_hp", "regenerated"):
            self._add(self._stats.healing_by_source, step.data["name"], step.after - step.before)

    def _add(self, totals: Counter[str], name: str, amount: int) -> None:
        totals[self._spellings.setdefault(caseless(name), name.strip())] += amount

    def _rest(self, tally: CharacterTotals, step: Step, rules: RuleSet) -> None:
        kind = rules.rests[step.data["kind"]]
        tally.rests[kind.name] += 1
        if self._last_rest.get(kind.name) != (step.entry, step.at):
            self._last_rest[kind.name] = (step.entry, step.at)
            self._stats.rests[kind.name] += 1
        if kind.overnight and not kind.each_day:
            values, needs = step.data["values"], rules.sustenance
            self._night(tally, step, values.food >= needs.food, values.water >= needs.water)

    def _night(self, tally: CharacterTotals, step: Step, fed: bool, watered: bool) -> None:
        if not (fed and watered) and self._last_night.get(step.who) != step.at:
            self._last_night[step.who] = step.at
            tally.nights_hungry += not fed
            tally.nights_thirsty += not watered
