"""The request to retype an entry."""

from typing import Annotated

from msgspec.structs import replace

from ledger import events
from ledger.corrections import in_place_of
from ledger.errors import BadInput, Refused
from ledger.numbers import entry_number
from ledger.text import bounded, shortened
from projections.engine.names import keys_named
from projections.fields import CORRECTING, About, Field
from projections.requests.base import Request
from projections.requests.correcting import ENTRY, Correction, Undo, check_camp_is_open, facts_in, standing_fact
from projections.requests.drafting import Draft
from projections.requests.health import Damage, Heal
from projections.requests.shared import PLACING, Whole
from projections.snapshots.history import is_in_words
from projections.snapshots.secrecy import Secrets


class Amend(Correction):
    """Retypes an entry as `request`. It keeps its number, and its place unless `request` gives another."""

    command = "amend"
    about = About(
        CORRECTING,
        "Amend",
        "исправить",
        "Retype an entry. It keeps its number and place.",
        "It also keeps its note, its source and its secrecy, unless you give others.",
        arguments=("entry", "request"),
        example={"entry": 7, "request": Damage("Mira", 9)},
        omits=PLACING,
    )
    entry: Annotated[Whole, ENTRY]
    request: Annotated[Request, Field("request", "Command")]
    reveal: Annotated[bool, Field("flag", "Reveal", "Show a secret entry to the players.", "раскрыть")] = False

    def event(self, draft: Draft) -> events.Event:
        item = standing_fact(draft, self._number(draft))
        if isinstance(self.request, Correction) or self.request.command == "new":
            raise BadInput("bad_amendment", "An entry can only be retyped as something that happens in the game.")
        check_camp_is_open(draft, item, [])
        common = self.common(draft, item.number)
        if self.reveal and (self.secret or self.request.secret):
            raise BadInput("secret_revealed", "Give only one of {field.secret} and {field.reveal}.")
        draft.keeps_times |= self.request.keep_times
        draft.replacing, draft.rolls = item, draft.rolls or item.event
        fact = self._retyped(item.event).event(draft)
        was_secret = Secrets(draft.history.timeline).hides(item.number, item.event)
        fact = replace(fact, secret=not self.reveal and (self.secret or fact.secret or was_secret))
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
        return events.Amend(**common, targets=(item.number,), type=fact.topic, event=stored, moved=moved)

    def _retyped(self, earlier: events.Event) -> Request:
        request = replace(self.request, secret=self.secret or self.request.secret)
        if isinstance(request, Damage | Heal) and request.source is None and earlier.kind == request.command:
            assert isinstance(earlier, events.Damage | events.Heal)
            return replace(request, source=earlier.source)
        return request

    def _number(self, draft: Draft) -> int:
        """Of a scene's entries, the only one that is of this command, or of this command and these characters."""
        if not is_in_words(self.entry):
            return entry_number(self.entry)
        facts = facts_in(draft.history, self.entry)
        alike = [fact for fact in facts if fact[1].kind == self.request.command] or facts
        if len(alike) > 1 and (who := getattr(self.request, "who", None)):
            named = set(keys_named(who, draft.state) or ())
            alike = [fact for fact in alike if named & set(fact[1].who)] or alike
        if len(alike) > 1:
            raise BadInput(
                "several_entries",
                '"{typed}" holds more than one such entry. Give the number of the one that is meant.',
                typed=shortened(self.entry),
                facts=alike,
                info=draft.anchors.info(draft.projector.fold),
            )
        return alike[0][0]
