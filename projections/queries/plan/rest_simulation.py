"""Rests and hit dice, tried on copies of the fold. No rule is repeated here: the fold says what happens."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from ledger import events, game_order, limits
from ledger.clock import LAST_MINUTE
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.engine.fold import Fold
from projections.engine.mechanics.hit_dice import dice_to_spend, next_die, would_heal
from projections.engine.mechanics.rest_limits import earliest_end
from projections.engine.name_lookup import PARTY, Who
from projections.engine.rules.model import RestKind
from projections.engine.state import Character
from projections.engine.steps_and_findings import Finding
from projections.queries.plan.recovery_needs import needs_of
from projections.story.clock_derived_times import minutes_slept_in
from projections.values import Use, names_for

Keys = tuple[str, ...]
Dice = tuple[tuple[int, int | None], ...]
_HEALTH_VALUES = names_for(Use.CLAIMED)

# How far into their own pool everyone goes. Spare dice cost nothing, so they are always used.
Thrift = Literal["spare", "wounds", "all"]
THRIFTS: tuple[Thrift, ...] = ("spare", "wounds", "all")


class RestChoice(NamedTuple):
    """A rest that could be taken next."""

    kind: RestKind
    start: int
    minutes: int

    @property
    def end(self) -> int:
        return self.start + self.minutes


class RestResult(NamedTuple):
    """The result of trying a rest."""

    fold: Fold
    event: events.Rest
    findings: list[Finding]

    def is_sound(self, patients: Keys) -> bool:
        """Whether it counts as its own kind for one of them, within the stock."""
        marred = {finding.who for finding in self.findings}
        return not marred.issuperset(patients) and all(finding.code != "overdraft" for finding in self.findings)


class Gain(Struct):
    """What a rest gives one character.

    `before` and `after` are by value, before any dice. `dice` are those worth spending of the `may_spend`.
    `hp_with_dice` are those of the form, if `after` has one. `uses` has each ability that the rest restores, with
    what is left of it before and after. `ending` are the effects that are over by its end.
    """

    before: dict[str, int]
    after: dict[str, int]
    may_spend: int
    dice: Dice
    hp_with_dice: int
    uses: dict[str, tuple[int, int]]
    ending: list[str]


class RestPreview(Struct):
    """One kind of rest, begun now. `gains` has those for whom it counts; `findings` say why not the others."""

    kind: str
    minutes: int
    gains: dict[str, Gain]
    findings: list[Finding]
    # The supplies that are too low for it, and that it therefore goes without.
    without: list[str]


class RestSimulator(NamedTuple):
    """Tries rests on copies of a fold.

    `patients` are planned for. `resting` are named by each rest, and `spelled` is how a command names them.
    `safe` and `unsafe` overrule their places. `spared` are the supplies that they go without if the stock runs out.
    """

    info: CampaignInfo
    last_entry: int
    patients: Keys
    resting: Keys
    spelled: Who
    unsafe: bool
    tended: Keys
    spared: frozenset[str]
    safe: bool = False

    def previews(self, fold: Fold) -> Iterator[RestPreview]:
        now = fold.state.now
        for kind in fold.rules.rests.values():
            move = RestChoice(kind, now, kind.minutes + minutes_slept_in(fold, self.resting, kind, now))
            if move.end > LAST_MINUTE:
                continue
            after, event, findings = self.rest(fold, move, self.last_entry + 1)
            failed = {finding.who for finding in findings if finding.void}
            gains = {key: self._gain(fold.state.characters[key], after) for key in self.patients if key not in failed}
            shown = [finding for finding in findings if finding.who in self.patients or finding.code == "overdraft"]
            yield RestPreview(kind.name, move.minutes, gains, shown, self.gone_without(event, kind))

    def moves(self, fold: Fold, needy: Keys) -> Iterator[RestChoice]:
        """The rests to try: each kind, begun at each time when it opens to someone more."""
        characters = [fold.state.characters[key] for key in needy]
        # Greatest first, so that of two kinds which take as long, the better is kept.
        for kind in reversed(fold.rules.rests.values()):
            in_trance = kind.trance_minutes if any(each.trance for each in characters) and not kind.daily else None
            longer = sorted({kind.minutes + _watch_overrun(fold, each, kind) for each in characters} - {kind.minutes})
            for minutes in filter(None, [kind.minutes, kind.quick_minutes, in_trance, *longer]):
                starts = {start for each in characters for start in _starts(each, kind, minutes, fold.state.now)}
                yield from (
                    RestChoice(kind, start, minutes) for start in sorted(starts) if start + minutes <= LAST_MINUTE
                )

    def rest(self, fold: Fold, move: RestChoice, number: int) -> RestResult:
        """Tries one rest, going without what has run out and can be spared."""
        terms: dict[str, Any] = {"tended": self._tended_in(move.kind)}
        rested = self._tried(fold, move, number, terms)
        if lacking := self.spared & {each.data["supply"] for each in rested.findings if each.code == "overdraft"}:
            terms |= {"tended": ()} if "kits" in lacking else {}
            return self._tried(fold, move, number, terms | dict.fromkeys(lacking - {"kits"}, 0))
        return rested

    def gone_without(self, event: events.Rest, kind: RestKind) -> list[str]:
        lacks = {"food": event.food == 0, "water": event.water == 0, "kits": event.tended != self._tended_in(kind)}
        return [supply for supply, lacking in lacks.items() if lacking]

    def rest_request(self, before: Fold, event: events.Rest) -> requests.Rest:
        """What a GM types to record exactly this rest."""
        kind, state = before.rules.rests[event.rest], before.state
        characters = [state.characters[key] for key in self.resting]
        # Where a rest that is given no place starts.
        own_clock = max(state.split_at or 0, *(character.busy_until for character in characters))
        start = state.now if self.spelled == PARTY else own_clock
        ready = max(earliest_end(character, kind, start + event.minutes) or 0 for character in characters)
        when_ready = event.at > start and ready == event.end
        usual = kind.minutes + (0 if when_ready else minutes_slept_in(before, self.resting, kind, event.at))
        return requests.Rest(
            event.rest,
            self.spelled,
            duration=None if event.minutes == usual else event.minutes,
            when_ready=when_ready,
            at=None if when_ready or event.at == start else event.at,
            unsafe=event.unsafe,
            food=event.food,
            water=event.water,
            tended=tuple(map(self.info.name, event.tended)),
        )

    def spend_request(self, character: Character, dice: Dice, rest: int) -> requests.Spend:
        words = tuple("wound" if roll is None else roll for _faces, roll in dice)
        return requests.Spend(self.info.name(character.key), words, rest if rest <= self.last_entry else None)

    def _gain(self, before: Character, after: Fold) -> Gain:
        character = after.state.characters[before.key]
        rested, may_spend = _health(character), dice_to_spend(character) * _has_dice_on_offer(character, after)
        uses = {
            name: (before.abilities[name].left, ability.left)
            for name, ability in character.abilities.items()
            if ability.left != before.abilities[name].left
        }
        lasting = {effect.name for effect in character.effects}
        names = dict.fromkeys(effect.name for effect in before.effects)
        ending = [name for name in names if name not in lasting]
        dice = spend(after, character, "all")
        return Gain(_health(before), rested, may_spend, dice, (character.form or character).hp, uses, ending)

    def _tended_in(self, kind: RestKind) -> Keys:
        return self.tended if kind.overnight or kind.uses_kit else ()

    def _tried(self, fold: Fold, move: RestChoice, number: int, terms: dict[str, Any]) -> RestResult:
        event = events.Rest(
            at=move.start,
            order=game_order.as_recorded(number),
            who=self.resting,
            rest=move.kind.name,
            minutes=move.minutes,
            unsafe=self.unsafe,
            safe=self.safe,
            **terms,
        )
        after = fold.copy()
        after.apply([(number, event)])
        after.settle()
        return RestResult(after, event, [finding for finding in after.findings if finding.entry == number])


def _starts(character: Character, kind: RestKind, minutes: int, now: int) -> Iterator[int]:
    for earliest in (now, *(character.waking[:1] if character.waking else ())):
        end = earliest_end(character, kind, max(earliest, now) + minutes)
        if end is not None:
            yield end - minutes


def _watch_overrun(fold: Fold, character: Character, kind: RestKind) -> int:
    """How much longer a night must be, to make up for the watch that their place gives them."""
    if not character.place or not kind.overnight or kind.daily:
        return 0
    sleep = fold.rules.sleep
    return max(character.place.watch - (sleep.watch_trance_minutes if character.trance else sleep.watch_minutes), 0)


def _health(character: Character) -> dict[str, int]:
    values = {value: getattr(character, value) for value in _HEALTH_VALUES}
    form = {"form": character.form.hp} if character.form else {}
    return values | form | {"injury_days": needs_of(character).injury_days}


def _has_dice_on_offer(character: Character, fold: Fold) -> bool:
    allowance = character.allowance
    return bool(allowance and allowance.at == fold.state.now and character.takes_part and dice_to_spend(character))


def would_spend(fold: Fold, character: Character, thrift: Thrift) -> bool:
    allowance = character.allowance
    if not allowance or not _has_dice_on_offer(character, fold):
        return False
    if character.wounds:
        return thrift != "spare" or allowance.spare > 0
    helps = would_heal(fold, character, allowance, next_die(character.held, allowance.spare))
    return helps and (thrift == "all" or allowance.spare > 0)


def spend(fold: Fold, character: Character, thrift: Thrift, earlier: Dice = ()) -> Dice:
    """Spends hit dice in `fold` itself, one at a time, on wounds first. Returns `earlier` and those dice."""
    dice, now = list(earlier), fold.state.now
    while character.allowance and len(dice) < limits.LEVEL and would_spend(fold, character, thrift):
        faces = next_die(character.held, character.allowance.spare)
        # A roll is whole, so a d8 shows 4 and 5 by turns.
        roll = None if character.wounds else (faces + 1 + sum(bool(roll) for _faces, roll in dice) % 2) // 2
        rest = character.allowance.rest
        event = events.Spend(
            at=now, order=game_order.with_its_rest(rest), who=(character.key,), rest=rest, dice=((faces, roll),)
        )
        fold.apply([(rest, event)])
        dice.append((faces, roll))
    return tuple(dice)
