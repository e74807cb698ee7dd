"""The request to retype an entry."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events
from ledger.corrections import in_place_of
from ledger.errors import BadInput, Refused
from ledger.name_matching import bounded, shortened
from ledger.number_parsing import entry_number, is_in_words
from ledger.timeline import Fact
from ledger.validation import validated
from projections.campaign_info import CampaignInfo
from projections.command_fields import CORRECTING, About, Field, fields_of
from projections.engine.name_lookup import keys_named
from projections.requests.base import Request
from projections.requests.common_fields import PLACING, Whole
from projections.requests.event_builder import EventBuilder
from projections.requests.from_event import request_of
from projections.requests.health import Damage, Heal
from projections.requests.undo_redo import ENTRY, Correction, Undo, check_camp_is_open, facts_in, standing_fact
from projections.snapshots.secret_entries import Secrets

# To give the first of a pair takes back the second.
_OPPOSITES = (("safe", "unsafe"), ("unsafe", "safe"), ("fight", "spell"), ("spell", "fight"))


class Amend(Correction):
    """Retypes an entry as `request`; or without one, changes only the fields that `options` names.

    It keeps its number, and its place unless it is given another.
    """

    command = "amend"
    about = About(
        CORRECTING,
        "Amend",
        "исправить",
        "Change an entry. It keeps its number and place.",
        "Give only what changes: another name, a new amount, or an option such as its type. Or retype the whole entry."
        " It then keeps its note, its source and its secrecy, unless you give others.",
        arguments=("entry", "request"),
        example={"entry": 7, "request": Damage("Mira", 9)},
        omits=PLACING,
    )
    entry: Annotated[Whole, ENTRY]
    request: Annotated[Request | None, Field("request", "Command")] = None
    reveal: Annotated[bool, Field("flag", "Reveal", "Show a secret entry to the players.", "раскрыть")] = False
    options: Mapping[str, Any] = {}
    # Set when `options` are spelled out for an entry that is undone for some: the request with them still in it.
    for_everyone: Request | None = None

    @property
    def told(self) -> Request:
        return self.request or self

    def event(self, draft: EventBuilder) -> events.Event:
        assert self.request is not None, "spell it out first"
        item = standing_fact(draft, self._number(draft, self.request))
        if isinstance(self.request, Correction) or self.request.command == "new":
            raise BadInput(
                "bad_amendment",
                "An entry can be changed only into something that happens in the game, such as a hit or a rest.",
            )
        check_camp_is_open(draft, item, [])
        common = self.common(draft, item.number)
        if self.reveal and (self.secret or self.request.secret):
            raise BadInput("secret_revealed", "Give only one of {field.secret} and {field.reveal}.")
        draft.keeps_times |= self.request.keep_times
        draft.replacing, draft.rolls = item, draft.rolls or item.event
        fact = validated(self._retyped(item.event).event(draft))
        is_secret = self.secret or fact.secret or Secrets(draft.history.timeline).hides(item.number, item.event)
        fact = replace(fact, secret=is_secret and not self.reveal)
        camp = item.event.camp if isinstance(item.event, events.Rest) else None
        if camp and not (isinstance(fact, events.Rest) and fact.camp) and not draft.corrected(camp).undone:
            raise Refused(
                "amended_wake",
                "Entry {number} ends a camp, so it stays a rest. Take the night back, and record what happened.",
                remedies=[Undo((camp, item.number))],
                number=item.number,
            )
        # Where later times follow, so does this one's own: it need not be moved in order to wait for its limit.
        moved = self.request.is_placed or (draft.keeps_times and fact.position != item.event.position)
        fact = fact if moved else in_place_of(item.event, fact)
        if fact.position != item.event.position and isinstance(fact, events.Rest) and fact.camp:
            raise BadInput("moved_wake", "This rest starts where its camp did. Use move to shift them both.")
        common["secret"] |= fact.secret
        common["note"] = common["note"] or bounded(self.request.note or "")
        stored = events.stored_form(fact)
        earlier = draft.history.timeline.for_everyone(item.number) if self.for_everyone else item.event
        return events.Amend(
            **common,
            targets=(item.number,),
            type=_topic_for(fact, earlier),
            event=stored,
            moved=moved,
            keeps_out=self.for_everyone is not None,
        )

    def _retyped(self, earlier: events.Event) -> Request:
        request = replace(self.for_everyone or self.told, secret=self.secret or self.told.secret)
        if isinstance(request, Damage | Heal) and request.source is None and earlier.kind == request.command:
            assert isinstance(earlier, events.Damage | events.Heal)
            return replace(request, source=earlier.source)
        return request

    def _number(self, draft: EventBuilder, request: Request) -> int:
        """The number of the entry to amend.

        Of a scene's entries, the only one that is of this command, or of this command and these characters.
        """
        if not is_in_words(self.entry):
            return entry_number(self.entry)
        facts = _facts_and_dice(draft, self.entry)
        alike = [fact for fact in facts if fact[1].kind == request.command] or _likeliest(facts)
        if len(alike) > 1 and (who := getattr(request, "who", None)):
            named = set(keys_named(who, draft.state) or ())
            alike = [fact for fact in alike if named & set(fact[1].who)] or alike
        return self._only_one(draft, alike)

    def spelled_out(self, draft: EventBuilder) -> "Amend":
        if self.request is not None:
            return self
        if not self.options and not self.reveal:
            raise BadInput(
                "empty_amendment",
                "Say what changes: give an option, such as {field.type}, or retype the whole entry.",
            )
        info = draft.anchors.info(draft.projector.fold)
        number = self._with_options(draft, info) if is_in_words(self.entry) else entry_number(self.entry)
        fact = standing_fact(draft, number).event
        request = request_of(fact, info)
        if request is None:
            raise BadInput("rules_by_option", "Entry {number} adopts rules. Retype it whole.", number=number)
        for name in self.options.keys() - fields_of(type(request)).keys():
            raise BadInput(
                "no_such_option",
                'Entry {number} ({command}) has no "{option}". Give one of its own options, or retype it whole.',
                number=number,
                command=request.command,
                option=name.replace("_", "-").replace("duration", "for"),
            )
        if isinstance(request, Damage) and request.more and self.options.keys() & {"type", "amount"}:
            raise BadInput(
                "hit_in_parts",
                "Entry {number} is a hit in several parts, each with a type. To change one, retype the whole hit.",
                number=number,
            )
        ruled_out = {other: False for one, other in _OPPOSITES if self.options.get(one) and hasattr(request, other)}
        changes = ruled_out | dict(self.options)
        whole = draft.history.timeline.for_everyone(number)
        for_everyone = request_of(whole, info) if whole.who != fact.who and "who" not in changes else None
        return replace(
            self,
            entry=number,
            request=replace(request, **changes),
            options={},
            for_everyone=for_everyone and replace(for_everyone, **changes),
        )

    def _with_options(self, draft: EventBuilder, info: CampaignInfo) -> int:
        """The number of the one entry in a scene whose command has these options."""
        facts = _facts_and_dice(draft, self.entry)
        requests = ((fact, request_of(fact[1], info)) for fact in facts)
        fitting = [fact for fact, each in requests if each and self.options.keys() <= fields_of(type(each)).keys()]
        return self._only_one(draft, _likeliest(fitting or facts))

    def _only_one(self, draft: EventBuilder, facts: list[Fact]) -> int:
        if len(facts) > 1:
            raise BadInput(
                "several_entries",
                '"{typed}" has more than one such entry. Give the number of the one that you mean.',
                typed=shortened(self.entry),
                facts=facts,
                info=draft.anchors.info(draft.projector.fold),
            )
        return facts[0][0]


def _topic_for(fact: events.Event, earlier: events.Event) -> str:
    """A retyped entry plays by today's rules. One that only gets another note or secrecy keeps its version."""
    relabelled = replace(earlier, note=fact.note, secret=fact.secret)
    is_same = fact.kind == earlier.kind and events.stored_form(fact) == events.stored_form(relabelled)
    return earlier.topic if is_same and relabelled != earlier else fact.topic


def _facts_and_dice(draft: EventBuilder, typed: Whole) -> list[Fact]:
    facts = facts_in(draft.history, typed)
    return [*(dict(facts) | dict(draft.history.outline.hit_dice_of(number for number, _ in facts))).items()]


def _likeliest(facts: list[Fact]) -> list[Fact]:
    """A rest is meant rather than its camp or its hit dice."""
    rests = [fact for fact in facts if not isinstance(fact[1], events.Camp | events.Spend)]
    return rests or facts
