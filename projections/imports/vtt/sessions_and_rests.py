"""The party's happenings as the ledger takes them: in sessions, with each rest's messages and hit dice gathered."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from projections.imports.vtt.game_record import Happening, Hit, HitDie, Levelled, Presence, Rested

_SECONDS_BETWEEN_EVENINGS = 6 * 3600
_ROLLS_OF_AN_EVENING = 10
EVENINGS_UNTIL_GONE = 3
_DOUBLE_CLICK_SECONDS = 120
_REST_SECONDS = 30 * 60
DICE_SECONDS = 10 * 60


class PlaySession(Struct):
    """A real evening of play. `leaving` have not been seen for some evenings, and are not seen again."""

    start: Happening
    leaving: list[str] = []

    @property
    def id(self) -> str:
        return f"evening {self.start.tick // _SECONDS_BETWEEN_EVENINGS:.0f}"


class PartyRest(Struct):
    """One rest that some of the party take together.

    `own` holds, for each one who takes it, their messages and hit dice in order.

    `for_all` are its messages that name nobody. `own` has a copy of each for everyone who was at the table.
    """

    start: Rested
    own: dict[str, list[Happening]]
    for_all: list[Rested] = []


GameStep = PlaySession | PartyRest | Happening


class GameSteps(Struct):
    """A game as the steps to record.

    `lives` holds each character's own happenings in order, levels gained among them.
    """

    steps: list[GameStep] = []
    lives: dict[str, list[Happening]] = {}


def steps_of(happenings: list[Happening], party: Collection[str]) -> GameSteps:
    evenings = list(_sessions([each for each in happenings if each.who in party or not each.who]))
    seen: defaultdict[str, list[int]] = defaultdict(list)
    for number, (evening, _is_play) in enumerate(each for each in evenings if each[1]):
        for who in dict.fromkeys(each.who for each in evening if each.who and not isinstance(each, Levelled)):
            seen[who].append(number)
    gatherer, number = _RestGrouper(), -1
    # A rest before anyone is named is that of the first to be.
    first = min((own[0] for own in seen.values()), default=0)
    for evening, is_play in evenings:
        if is_play:
            number += 1
            gone = [who for who, own in seen.items() if own[-1] + EVENINGS_UNTIL_GONE + 1 == number]
            gatherer.play.steps.append(PlaySession(evening[0], gone))
        present = [who for who, own in seen.items() if own[0] <= max(number, first) <= own[-1] + EVENINGS_UNTIL_GONE]
        for happening in evening:
            if happening.who:
                gatherer.add(replace(happening))
            elif isinstance(happening, Rested):
                gatherer.add_rest_for_all(happening, present)
    return gatherer.finished()


def happenings_of(step: GameStep) -> list[Happening]:
    if isinstance(step, PartyRest):
        return [each for own in step.own.values() for each in own]
    return [] if isinstance(step, PlaySession) else [step]


def copy_for(who: str, rested: Rested) -> Rested:
    """One member's part in a rest of the whole party."""
    return replace(rested, who=who, id=f"{rested.id} {who}", for_all=True)


def _sessions(happenings: list[Happening]) -> Iterator[tuple[list[Happening], bool]]:
    """Each with whether it was play, and not just someone trying a sheet out."""
    start = 0
    for end in range(1, len(happenings) + 1):
        if end == len(happenings) or abs(happenings[end].tick - happenings[end - 1].tick) > _SECONDS_BETWEEN_EVENINGS:
            evening, start = happenings[start:end], end
            is_lively = len(evening) >= _ROLLS_OF_AN_EVENING and len({each.who for each in evening}) > 1
            yield evening, is_lively or any(not isinstance(each, Presence | Levelled) for each in evening)


class _RestGrouper:
    """Groups the messages and hit dice that make one rest.

    Gathering never changes the order of one character's own happenings.
    """

    def __init__(self) -> None:
        self.play = GameSteps()
        self._rest: PartyRest | None = None
        self._fought_since_rest = False
        # Those to whom something other than that rest has happened since it began.
        self._moved_on: set[str] = set()
        self._loose_dice: defaultdict[str, list[Happening]] = defaultdict(list)
        self._rolled_since_rest: set[int] = set()
        self._gathered: set[int] = set()
        self._up: set[str] = set()
        self._unhurt: set[str] = set()

    def add(self, happening: Happening) -> None:
        who = happening.who
        if isinstance(happening, Presence):
            self._up.update([who] * happening.acting)
            self._unhurt.update([who] * happening.full)
            return
        if isinstance(happening, Levelled):
            self.play.lives.setdefault(who, []).append(happening)
            return
        self._add_to_life(happening)
        if isinstance(happening, Rested):
            self._add_rest(happening)
        elif isinstance(happening, HitDie):
            self._add_die(happening)
        else:
            self._loose_dice.pop(who, None)
            self._moved_on.add(who)
            self._fought_since_rest |= isinstance(happening, Hit)
            self.play.steps.append(happening)

    def add_rest_for_all(self, rested: Rested, present: list[str]) -> None:
        """One message is one rest, whatever each of them did before it."""
        copies = [copy_for(who, rested) for who in present]
        parts = {}
        for copy in copies:
            self._add_to_life(copy)
            parts[copy.who] = [*self._take_dice(copy), copy]
        earlier = [*self._rest.for_all, *happenings_of(self._rest)] if self._rest and not self._moved_on else []
        rest = self._rest_for(
            rested, joins=any(abs(rested.tick - each.tick) <= _DOUBLE_CLICK_SECONDS for each in earlier)
        )
        rest.for_all.append(rested)
        for who, part in parts.items():
            rest.own.setdefault(who, []).extend(part)

    def finished(self) -> GameSteps:
        self.play.steps = [step for step in self.play.steps if id(step) not in self._gathered]
        return self.play

    def _add_to_life(self, happening: Happening) -> None:
        who = happening.who
        self.play.lives.setdefault(who, []).append(happening)
        happening.was_up, happening.full_before = who in self._up, who in self._unhurt
        self._up.discard(who)
        self._unhurt.discard(who)

    def _add_die(self, die: HitDie) -> None:
        own = self._own_part(die.who, long=False)
        if own and abs(die.tick - own[-1].tick) <= DICE_SECONDS:
            own.append(die)
        else:
            self._loose_dice[die.who].append(die)
            self._rolled_since_rest.add(id(die))
            self.play.steps.append(die)

    def _add_rest(self, rested: Rested) -> None:
        who, rest, dice = rested.who, self._rest, self._take_dice(rested)
        if own := self._own_part(who, long=rested.long):
            joins = abs(rested.tick - own[-1].tick) <= _DOUBLE_CLICK_SECONDS
        else:
            # A player may click the night's rest only as the next evening begins.
            is_soon = rest is not None and abs(rested.tick - rest.start.tick) <= _REST_SECONDS
            joins = who not in self._moved_on and (is_soon or (rested.long and not self._fought_since_rest))
        self._rest_for(rested, joins=joins).own.setdefault(who, []).extend([*dice, rested])

    def _take_dice(self, rested: Rested) -> list[Happening]:
        """Those just before a short rest are part of it. Any other die since the last rest shows that it is over."""
        loose = self._loose_dice.pop(rested.who, [])
        dice = [die for die in loose if not rested.long and abs(rested.tick - die.tick) <= _REST_SECONDS]
        self._gathered.update(map(id, dice))
        if dice and rested.dice == len(dice) and rested.hp is not None:
            rested.full = rested.hp < sum(die.roll + die.modifier for die in dice if isinstance(die, HitDie))
        if any(id(die) in self._rolled_since_rest and id(die) not in self._gathered for die in loose):
            self._moved_on.add(rested.who)
        return dice

    def _rest_for(self, rested: Rested, *, joins: bool) -> PartyRest:
        if self._rest is None or self._rest.start.long != rested.long or not joins:
            self._rest = PartyRest(rested, {})
            self._moved_on, self._rolled_since_rest, self._fought_since_rest = set(), set(), False
            self.play.steps.append(self._rest)
        return self._rest

    def _own_part(self, who: str, *, long: bool) -> list[Happening] | None:
        rest = self._rest
        return rest.own.get(who) if rest and rest.start.long == long and who not in self._moved_on else None
