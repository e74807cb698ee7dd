"""The request to spend hit dice."""

from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events, limits
from ledger.corrections import CorrectedEntry
from ledger.dice import normalised
from ledger.errors import BadInput
from ledger.name_matching import caseless
from ledger.number_parsing import is_in_words
from projections.campaign_info import CampaignInfo
from projections.command_fields import RESTS, About, Choice, Field
from projections.engine import state
from projections.engine.name_lookup import one_character
from projections.requests.base import Request
from projections.requests.common_fields import BONUS, Character, Whole
from projections.requests.event_builder import EventBuilder
from projections.requests.hit_dice_placement import REST_EVENTS, last_rest, order_of_dice, rest_after, rest_at
from projections.requests.hit_dice_rolls import WOUND, Die, Spending, dice_as_typed, dice_while_helpful
from projections.requests.value_parsing import ROLL, gained, modifier, rolled

ALL = Choice("all", "all", ("все",))
ALL_WORDS = (ALL.value, *ALL.words)


_SOME_DIE = ((8, 1),)


class Spend(Request):
    """Spends hit dice.

    Each of `dice` is a roll (`5`), a die and its roll (`d6:4`), `roll` or `wound`; or a (faces, roll) pair.
    `logged_at` is for a row of a log: the dice belong to the rest at that minute, or to none, which the audit lists.
    """

    command = "spend"
    about = About(
        RESTS,
        "Spend hit dice",
        "потратить",
        "Spend hit dice after a rest.",
        "Each DIE is a bare roll (5), a die and its roll (d6:4), the word roll, or the word wound."
        " The word all rolls dice while one would help.",
        arguments=("who", "dice"),
        example={"who": "Mira", "dice": (5, 3)},
        hints={"bonus": "HP added once, however many dice are spent, such as 3 or 1d6."},
    )
    who: Character
    dice: Annotated[
        tuple[Die, ...],
        Field("words", "Rolls", "One for each die: 5, d6:4, roll or wound.", shape="DIE", choices=(ROLL, WOUND, ALL)),
    ]
    rest: Annotated[
        Whole | None,
        Field(
            "entry",
            "After rest number",
            "The rest's entry, or the fight that it followed. Default: their last.",
            "отдых",
            seldom_used=True,
        ),
    ] = None
    logged_at: int | None = None
    no_rest: Annotated[
        bool,
        Field("flag", "Outside a rest", "Spend them now, with no rest and no Con.", "без-отдыха", seldom_used=True),
    ] = False
    bonus: Annotated[Whole | None, BONUS._replace(kind="amount")] = None

    @classmethod
    def retyped(cls, fact: events.Spend | events.SpendWithoutRest, info: CampaignInfo) -> dict[str, Any]:
        return {"no_rest": isinstance(fact, events.SpendWithoutRest)}

    def event(self, draft: EventBuilder) -> events.Event:
        if self.is_placed and not self.no_rest:
            raise BadInput("placed_spend", "Hit dice are spent as their rest ends. Name the rest with {field.rest}.")
        if not 0 < len(self.dice) <= limits.LEVEL:
            raise BadInput("no_dice", "Give from 1 to {most} dice.", most=limits.LEVEL)
        character = one_character(self.who, draft.state)
        if self.no_rest:
            return self._without_rest(draft, character)
        own = draft.replacing.number if draft.replacing else draft.number
        if self.logged_at is None:
            rest, event, _ = self._rest(draft, character)
            minute = event.end
        else:
            rest, minute = rest_at(draft, character, self.logged_at) or (own, self.logged_at)
        position = draft.checked((minute, order_of_dice(draft, character.key, rest, minute, own)), None)
        common = draft.common_at(self, position, (character.key,))
        return self._with_dice(draft, character, events.Spend(**common, rest=rest, dice=_SOME_DIE, **self._bonus()))

    def _without_rest(self, draft: EventBuilder, character: state.Character) -> events.Event:
        if self.rest is not None:
            raise BadInput("rest_and_no_rest", "Give only one of {field.rest} and {field.no_rest}.")
        common = draft.common(self if self.logged_at is None else replace(self, at=self.logged_at), self.who)
        return self._with_dice(draft, character, events.SpendWithoutRest(**common, dice=_SOME_DIE, **self._bonus()))

    def _bonus(self) -> dict[str, Any]:
        if not isinstance(self.bonus, str) or "d" not in normalised(self.bonus):
            return {"bonus": modifier(self.bonus)}
        roll = rolled(gained(self.bonus))
        return {"bonus": modifier(roll["amount"]), "bonus_rolls": roll["rolls"]}

    def _with_dice(self, draft: EventBuilder, character: state.Character, spending: Spending) -> events.Event:
        fold = draft.meets(spending.position)
        then = fold.state.characters.get(character.key, character)
        kept = dict(enumerate(draft.rolls.dice)) if isinstance(draft.rolls, Spending) else {}
        if self.takes_all:
            dice = dice_while_helpful(fold.copy(), then, spending, kept)
        else:
            dice = dice_as_typed(self.dice, then, getattr(spending, "rest", 0), kept)
        return replace(spending, dice=dice)

    @property
    def takes_all(self) -> bool:
        return len(self.dice) == 1 and caseless(str(self.dice[0])) in ALL_WORDS

    def _rest(self, draft: EventBuilder, character: state.Character) -> CorrectedEntry:
        earlier = draft.earlier
        if self.rest is None and not (isinstance(earlier, events.Spend) and earlier.who == (character.key,)):
            return last_rest(draft, character, lambda number: replace(self, rest=number, typed=""))
        if self.rest is not None and is_in_words(self.rest):
            return rest_after(draft, character, self.rest)
        item = draft.corrected(self.rest if self.rest is not None else getattr(earlier, "rest", 0))
        if not isinstance(item.event, REST_EVENTS) or item.undone or item == draft.replacing:
            raise BadInput(
                "not_a_rest",
                "Entry {number} is not a rest, or it has been undone.",
                number=item.number,
            )
        return item
