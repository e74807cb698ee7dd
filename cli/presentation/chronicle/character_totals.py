"""What a few entries did to each character, in sentences without the arithmetic."""

from collections import Counter
from collections.abc import Iterable, Iterator

from cli.language import _
from cli.presentation.words.entries import on_whom
from cli.presentation.words.units import ability_name, effect_name, names
from ledger import events
from projections.campaign_info import CampaignInfo
from projections.engine.resource_names import PACT, SLOTS
from projections.engine.steps_and_findings import Step
from projections.queries.chronicle_rows import Row
from projections.queries.stats import is_healing


class CharacterTotals:
    """What some entries did to each character, summed by character key.

    A dict with no values is a set that keeps its order.
    """

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.damage: Counter[str] = Counter()
        self.healed: Counter[str] = Counter()
        self.slots: Counter[str] = Counter()
        self.dropped: dict[str, None] = {}
        self.died: dict[str, None] = {}
        self.revived: dict[str, None] = {}
        self._spared: dict[str, None] = {}
        self._hungry: dict[str, None] = {}
        self._is_up: dict[str, bool] = {}
        self._exhaustion: dict[str, tuple[int, int]] = {}
        # HP before and after, where the players are given no cause.
        self._unexplained: dict[str, tuple[int, int]] = {}
        # By (is an effect, name).
        self._in_play: dict[tuple[bool, str], dict[str, None]] = {}
        # By the key of the one who acts: their spells, and the abilities that they used on others.
        self._deeds: dict[str, list[events.Cast | events.Use]] = {}
        for row in rows:
            if isinstance(row.event, events.Cast | events.Use) and row.event.actor and row.steps:
                self._deeds.setdefault(row.event.actor, []).append(row.event)
            for step in row.steps:
                self._add(step, row.event)

    def _add(self, step: Step, event: events.Event) -> None:
        who = step.who
        if step.rule == "damage":
            self.damage[who] += step.data["amount"]
        elif step.rule == "changed" and step.value == "hp":
            _extend_change(self._unexplained, step)
        elif is_healing(step):
            self.healed[who] += step.after - step.before
        elif step.value == "life":
            self._is_up[who] = step.after == "up"
            if step.after == "dead":
                self.died[who] = None
            elif step.before == "dead":
                self.revived[who] = None
            elif step.before == "up":
                self.dropped[who] = None
        elif step.value == "exhaustion":
            _extend_change(self._exhaustion, step)
        elif step.rule == "spared":
            self._spared[who] = None
        elif step.rule == "went_short":
            self._hungry[who] = None
        elif step.rule == "ability_used" and step.data["name"] in (*SLOTS, PACT):
            self.slots[who] += step.before - step.after
        elif events.actor_of(event):
            return
        elif step.rule == ("effect_began" if isinstance(event, events.Effect) else "ability_used"):
            self._in_play.setdefault((step.rule == "effect_began", step.data["name"]), {})[who] = None

    def harm_sentences(self, info: CampaignInfo) -> Iterator[str]:
        """Damage, falls, deaths, hunger and exhaustion."""
        if hurt := (+self.damage).most_common():
            worst, amount = hurt[0]
            others = "".join(f", {info.name(key)} {taken}" for key, taken in hurt[1:])
            yield _("{name} took {amount} damage{others}.").format(name=info.name(worst), amount=amount, others=others)
        fell = [key for key in self.dropped if key not in self.died]
        woke = [key for key, is_up in self._is_up.items() if is_up and key not in self.dropped | self.revived]
        groups = [
            (_("{names} only just stayed up."), [key for key in self._spared if key not in self.dropped]),
            (_("{names} went down, and got back up."), [key for key in fell if self._is_up[key]]),
            (_("{names} went down."), [key for key in fell if not self._is_up[key]]),
            (_("{names} died."), list(self.died)),
            (_("{names} came back from the dead."), list(self.revived)),
            (_("{names} came round."), woke),
            (_("{names} went short of food or water."), list(self._hungry)),
        ]
        yield from (text.format(names=names(keys, info)) for text, keys in groups if keys)
        for text, values in ((_("HP: {changes}."), self._unexplained), (_("Exhaustion: {changes}."), self._exhaustion)):
            if changes := [f"{info.name(key)} {old} → {new}" for key, (old, new) in values.items() if old != new]:
                yield text.format(changes=", ".join(changes))

    def resource_sentences(self, info: CampaignInfo) -> Iterator[str]:
        """Who cast what on whom, the effects and abilities in play, the slots spent and the HP regained."""
        for key, deeds in self._deeds.items():
            for text, kind in ((_("{name} cast {deeds}."), events.Cast), (_("{name} used {deeds}."), events.Use)):
                if told := dict.fromkeys(_deed_text(each, info) for each in deeds if isinstance(each, kind)):
                    yield text.format(name=info.name(key), deeds="; ".join(told))
        in_play = [
            f"{effect_name(name, info) if is_effect else ability_name(name)} ({names(keys, info)})"
            for (is_effect, name), keys in self._in_play.items()
        ]
        if in_play:
            yield _("In play: {features}.").format(features=", ".join(in_play))
        for text, amounts in ((_("Slots spent: {amounts}."), self.slots), (_("HP regained: {amounts}."), self.healed)):
            if amounts:
                yield text.format(amounts=", ".join(f"{info.name(key)} {amount}" for key, amount in amounts.items()))


def _deed_text(deed: events.Cast | events.Use, info: CampaignInfo) -> str:
    name = effect_name(deed.name, info) if isinstance(deed, events.Cast) else ability_name(deed.name)
    return on_whom(name, deed, info)


def _extend_change(changes: dict[str, tuple[int, int]], step: Step) -> None:
    """Keeps a character's value from before their first step, and takes the one after this step."""
    first = changes[step.who][0] if step.who in changes else step.before
    changes[step.who] = first, step.after
