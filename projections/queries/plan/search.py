"""The shortest series of rests: the earliest end is tried first, and a state that an earlier one beats is dropped."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from operator import le
from typing import NamedTuple

from msgspec import Struct

from ledger import events, game_order, limits
from projections import requests
from projections.engine.fold import Fold
from projections.engine.mechanic_context import FOREVER
from projections.engine.mechanics.rest_limits import earliest_end, limit_users
from projections.engine.state import Effect
from projections.engine.steps_and_findings import Finding
from projections.queries.plan.recovery_needs import Needs, cures_for, needs_of
from projections.queries.plan.rest_simulation import (
    THRIFTS,
    Dice,
    RestChoice,
    RestResult,
    RestSimulator,
    spend,
    would_spend,
)

MOST_RESTS = 120
# Counted in rests of one character. Past it, the search follows only the most promising series.
_MOST_TRIALS = 6000
_SUPPLIES = ("food", "water", "kits")
_PLENTY = float(limits.AMOUNT**2)


class Stage(Struct):
    """One rest and the dice spent after it, at average rolls. The first stage may be only dice that are on offer."""

    kind: str
    start: int
    end: int
    commands: list[requests.Request]
    findings: list[Finding] = []
    without: list[str] = []
    # Those for whom a save falls due on the way. The plan takes it as passed.
    saves_due: list[str] = []


class Series(Struct):
    """A series of rests.

    `remaining` is what it fails to mend, and `shortfall` how much more of each supply it needs than is in stock.
    `cures` would mend some of what remains. Unless `complete`, the search was cut short, and a better series may exist.
    """

    stages: list[Stage]
    end: int
    supplies: dict[str, float]
    remaining: dict[str, Needs]
    complete: bool
    cures: dict[str, list[requests.Request]]
    shortfall: dict[str, float] = {}


class _Node(NamedTuple):
    fold: Fold
    parent: "_Node | None"
    rested: RestResult | None
    spent: dict[str, Dice]
    rests: int


def shortest_series(trials: RestSimulator, fold: Fold, goal: Sequence[str], before: int = FOREVER) -> Series:
    """The series of rests that meets the goal soonest.

    `goal` names the needs to be met. Only series that end before `before` are looked at.
    """
    stock = fold.state.supplies
    series = _Search(trials, goal, before).run(fold, {})
    shortfall = {name: used - stock[name] for name, used in series.supplies.items() if used > stock.get(name, used)}
    if shortfall:
        frugal = _Search(trials, goal, before).run(fold, stock)
        if frugal.remaining == series.remaining:
            return frugal
        series.shortfall = shortfall
    return series


class _Search:
    def __init__(self, trials: RestSimulator, goal: Sequence[str], before: int) -> None:
        self._trials = trials
        self._wanted = [field in goal for field in Needs._fields]
        self._before = before
        self._seen: list[tuple[float, ...]] = []

    def run(self, start: Fold, stock: dict[str, float]) -> Series:
        """Searches from this state.

        Supplies that `stock` does not count are plentiful, so that what is drawn from them shows.
        """
        fold = start.copy()
        supplies = dict.fromkeys(_SUPPLIES, _PLENTY) | stock
        fold.state.supplies = dict(supplies)
        forms = self._drop_forms(fold)
        best, complete = self._best(fold)
        used = {name: round(amount - best.fold.state.supplies[name], 3) for name, amount in supplies.items()}
        remaining = {key: needs_of(best.fold.state.characters[key]) for key in self._needy(best)}
        name = self._trials.info.name
        cures = {key: cures_for(best.fold.state.characters[key], name(key)) for key in remaining}
        stages = self._stages(best)
        if first := next((stage for stage in stages if stage.kind), None):
            # A form that runs out before the first rest ends is in nobody's way.
            in_the_way = [(key, form) for key, form in forms.items() if (form.ends_at or FOREVER) > first.end]
            first.commands[:0] = (requests.End(name(key), form.name) for key, form in in_the_way)
        return Series(stages, best.fold.state.now, used, remaining, complete, cures)

    def _drop_forms(self, fold: Fold) -> dict[str, Effect]:
        """Ends the forms of those whose own body is hurt, since a form takes all the healing."""
        forms, number = {}, self._trials.last_entry + 1
        for character in map(fold.state.characters.__getitem__, self._trials.patients):
            if character.form and needs_of(character).hp:
                form = next((effect for effect in character.effects if effect.entry == character.form.entry), None)
                # The players do not know the effect behind a secret form.
                if form:
                    forms[character.key] = form
                    end = events.End(
                        at=fold.state.now, order=game_order.as_recorded(number), who=(character.key,), name=form.name
                    )
                    fold.apply([(number, end)])
                    # Dice from the last rest are spent as it ended, when the form was still on.
                    character.allowance = None
        return forms

    def _best(self, fold: Fold) -> tuple[_Node, bool]:
        reached = list(self._with_dice(_Node(fold, None, None, {}, 0)))
        best, cut = reached[0], False
        waiting: list[tuple[int, int, int, _Node, RestChoice]] = []
        arrival = count()
        for _trial in range(_MOST_TRIALS // len(fold.state.characters)):
            for node in reached:
                if self._is_beaten(node):
                    continue
                best = min(best, node, key=self._rank)
                if not self._needy(best):
                    return best, True
                cut |= node.rests == MOST_RESTS
                for move in self._moves(node):
                    heappush(waiting, (move.end, node.rests, next(arrival), node, move))
            if not waiting:
                return best, not cut
            reached = list(self._after(*heappop(waiting)[-2:]))
        return self._followed_greedily(best), False

    def _followed_greedily(self, node: _Node) -> _Node:
        while self._needy(node):
            following = (after for move in self._moves(node) for after in self._after(node, move))
            best = min((node, *following), key=self._rank)
            if best is node:
                break
            node = best
        return node

    def _moves(self, node: _Node) -> list[RestChoice]:
        moves = self._trials.moves(node.fold, self._needy(node)) if node.rests < MOST_RESTS else ()
        return [move for move in moves if move.end < self._before]

    def _after(self, node: _Node, move: RestChoice) -> Iterator[_Node]:
        rested = self._trials.rest(node.fold, move, self._trials.last_entry + node.rests + 1)
        characters = rested.fold.state.characters
        if rested.is_sound(self._trials.patients) and all(characters[key].takes_part for key in self._trials.resting):
            yield from self._with_dice(_Node(rested.fold, node, rested, {}, node.rests + 1))

    def _with_dice(self, node: _Node) -> Iterator[_Node]:
        """The state after each way of spending that differs from the last, thriftiest first."""
        for thrift in THRIFTS:
            patients = map(node.fold.state.characters.__getitem__, self._trials.patients)
            # Fitness is of one's own body, so no die goes to healing a form.
            spenders = [
                each.key for each in patients if (each.wounds or not each.form) and would_spend(node.fold, each, thrift)
            ]
            if spenders:
                fold, spent = node.fold.copy(), dict(node.spent)
                for key in spenders:
                    spent[key] = spend(fold, fold.state.characters[key], thrift, spent.get(key, ()))
                node = node._replace(fold=fold, spent=spent)
            if spenders or thrift == THRIFTS[0]:
                yield node

    def _unmet(self, node: _Node, key: str) -> list[int]:
        needs = needs_of(node.fold.state.characters[key])
        return [need * wanted for need, wanted in zip(needs, self._wanted, strict=True)]

    def _needy(self, node: _Node) -> tuple[str, ...]:
        return tuple(key for key in self._trials.patients if any(self._unmet(node, key)))

    def _rank(self, node: _Node) -> tuple[int, ...]:
        unmet = (self._unmet(node, key) for key in self._trials.patients)
        return (*map(sum, zip(*unmet, strict=True)), node.fold.state.now)

    def _is_beaten(self, node: _Node) -> bool:
        """Whether a state came no later in which nobody was worse off or further from their next rest."""
        state = node.fold.state
        characters = [state.characters[key] for key in self._trials.patients]
        burdens: list[float] = [need for character in characters for need in needs_of(character)]
        for character in characters:
            burdens.append(character.thirst_levels + character.hunger_levels)
            unhealed_until = (each.ends_at for each in character.effects if each.terms.no_healing and each.ends_at)
            burdens.append(max(unhealed_until, default=state.now) - state.now)
            for kind in node.fold.rules.rests.values():
                if kind.limit:
                    end = state.now + kind.minutes
                    burdens += (earliest_end(character, kind, end) or FOREVER, len(limit_users(character, kind, end)))
        # The latest are the likeliest to beat it.
        if any(all(map(le, seen, burdens)) for seen in reversed(self._seen)):
            return True
        self._seen.append(tuple(burdens))
        return False

    def _stages(self, node: _Node) -> list[Stage]:
        trials, state = self._trials, node.fold.state
        spends: list[requests.Request] = [
            trials.spend_request(character, dice, character.allowance.rest)
            for key, dice in node.spent.items()
            if (character := state.characters[key]).allowance
        ]
        if node.parent is None or node.rested is None:
            return [Stage("", state.now, state.now, spends)] if spends else []
        before, event = node.parent.fold, node.rested.event
        stage = Stage(event.rest, event.at, event.end, [trials.rest_request(before, event), *spends])
        stage.findings = [finding for finding in node.rested.findings if finding.who in trials.patients]
        stage.without = trials.gone_without(event, before.rules.rests[event.rest])
        earlier = before.state.characters
        stage.saves_due = [key for key in trials.patients if len(state.characters[key].saves) > len(earlier[key].saves)]
        return [*self._stages(node.parent), stage]
