"""How far time has got for each character, as the entries of a story are typed one after another."""

from copy import copy

from ledger import events
from ledger.name_matching import caseless
from projections.engine.state import State


class CharacterClocks:
    """The part of the state that decides when the next entry starts, without the cost of a fold."""

    def __init__(self, state: State) -> None:
        self.now = state.now
        self.split_at = state.split_at
        self.own = {key: each.busy_until for key, each in state.characters.items()}
        # Of those who are present.
        self.groups = {key: caseless(each.group) for key, each in state.characters.items() if each.left_at is None}
        self.away = {key: caseless(each.group) for key, each in state.characters.items() if each.left_at is not None}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CharacterClocks) and vars(self) == vars(other)

    def copy(self) -> "CharacterClocks":
        clocks = copy(self)
        clocks.own, clocks.groups, clocks.away = dict(self.own), dict(self.groups), dict(self.away)
        return clocks

    def start_of(self, event: events.Event) -> int:
        """When an entry would start if it were typed next, with no time given."""
        if event.meanwhile:
            return self.free_from(event.who)
        if isinstance(event, events.Routine):
            if event.party and (event.party == event.who or set(event.party) <= set(event.who)):
                return self.now
            if isinstance(event, events.Span | events.Camp):
                return self.free_from(event.who)
        return self.now if self.split_at is None else self.time_of(event.who)

    def free_from(self, who: tuple[str, ...]) -> int:
        """When the last of these characters has finished what they were doing."""
        return max(self.split_at or 0, *(self.own.get(key, self.now) for key in who)) if who else self.now

    def time_of(self, who: tuple[str, ...]) -> int:
        """The time of the group that they are all in, if the party is split and there is one; or else now."""
        names = {self.groups.get(key, self.away.get(key, "")) for key in who}
        members = [key for key, name in self.groups.items() if name in names]
        if self.split_at is None or len(names) != 1 or not members:
            return self.now
        return self.free_from((*members, *(key for key in who if key in self.own)))

    def advance(self, event: events.Event) -> None:
        """Moves the clocks on past this entry."""
        end, own, who = event.end, self.own, event.who
        if end > self.now:
            self.now = end
        if isinstance(event, events.Routine):
            if event.party and (event.party != who or len(who) != len(self.groups)):
                # It is for whoever the party proves to be, less those who were taken out of it.
                who = tuple(key for key in self.groups if key in who or key not in event.party)
        elif isinstance(event, _CHANGE_GROUPS):
            self._change_groups(event)
            who = who or tuple(self.groups)
        for key in who:
            if end >= own.get(key, 0):
                own[key] = end

    def _change_groups(self, event: events.Event) -> None:
        if isinstance(event, events.Regroup):
            self.split_at, self.groups = None, dict.fromkeys(self.groups, "")
            self.away = dict.fromkeys(self.away, "")
        elif isinstance(event, events.Split):
            self.split_at = event.at if self.split_at is None else self.split_at
            self.groups |= dict.fromkeys(self.groups.keys() & event.who, caseless(event.name))
        elif isinstance(event, events.Join):
            self.groups = {key: self.away.pop(key, "") for key in event.who} | self.groups
        else:
            self.away |= {key: self.groups.pop(key) for key in event.who if key in self.groups}


_CHANGE_GROUPS = (events.Join, events.Leave, events.Split, events.Regroup)
