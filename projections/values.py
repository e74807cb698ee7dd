"""The table of a character's values. Comparisons, JSON, `why`, `set`, `claim`, exports and labels all read it.

A new field of `Character` needs a row in `VALUES`, or else its name in `BOOKKEEPING` or `SHEET_TRAITS`.
A row with only a name, a label and a Russian word is shown, compared, explained and exported with no further code.
"""

from collections.abc import Callable
from enum import Flag, auto
from typing import Any

from msgspec import Struct

from ledger import limits
from ledger.events import DEATH_SAVES
from projections.engine.rules.model import DEADLY_EXHAUSTION
from projections.engine.state import Character


class Use(Flag):
    """The places where a value appears."""

    # The status, the cards and the exports list it as "label: value". Leave this out to word it in `status_details`.
    LISTED = auto()
    # `undo`, `diff` and every other change to the past tell how it differs today.
    DIFFED = auto()
    # After a change to the past, it is followed entry by entry, to find where it came to be the same again.
    TRACED = auto()
    # `compare` looks at it. Counters that only some rule sets keep are left out.
    COMPARED = auto()
    # `why` explains it, from the steps that `MechanicContext.changed` reports.
    EXPLAINED = auto()
    # It is in the JSON of the status.
    JSON = auto()
    # It has a column in a workbook's sheet of the party.
    EXPORTED = auto()
    # `set` and `claim` take it. It must be a whole number in the field of its name.
    SET = auto()
    CLAIMED = auto()


# For a value that the status shows in its own way, and for one that it only has to list.
CORE = Use.DIFFED | Use.TRACED | Use.COMPARED | Use.EXPLAINED | Use.JSON | Use.EXPORTED
USUAL = CORE | Use.LISTED


class CharacterValue(Struct, frozen=True):
    """One row of the table. What is left empty is taken from `name`."""

    name: str
    # In English. `cli` translates it.
    label: str = ""
    # Other ways to type it, Russian ones included.
    words: tuple[str, ...] = ()
    uses: Use = USUAL
    # The fields of `Character` that hold it. None stands for the one called `name`.
    fields: tuple[str, ...] | None = None
    # Gives it as numbers, text, lists and dicts, where the field holds anything else.
    read: Callable[[Character], Any] | None = None
    # It is a dict, and each item is compared by itself.
    by_name: bool = False
    # Players see it only after `remove_secrets` has cleaned it. They always see any other value.
    may_be_secret: bool = False
    # The most that `set` and `claim` take.
    highest: int = limits.AMOUNT
    # What JSON, steps and `why` call it.
    in_json: tuple[str, ...] = ()
    in_steps: str = ""
    in_why: str = ""

    @property
    def state_fields(self) -> tuple[str, ...]:
        return (self.name,) if self.fields is None else self.fields

    @property
    def json_names(self) -> tuple[str, ...]:
        return self.in_json or (self.name,)

    @property
    def step_name(self) -> str:
        return self.in_steps or self.name

    @property
    def why_name(self) -> str:
        return self.in_why or self.name

    def of(self, character: Character) -> Any:
        """Reads it from the state. One that depends on the rules or the time is only in `CharacterStatus`."""
        return self.read(character) if self.read else getattr(character, self.name)


def N_(label: str) -> str:
    """Marks a label for translation."""
    return label


def _afflictions(character: Character) -> list[str]:
    return [f"{each.name} ({each.days})" if each.days else each.name for each in character.afflictions]


def _effects(character: Character) -> dict[str, dict[str, Any]]:
    return {
        each.name: {"amount": each.amount, "until": each.ends_at, "spent": each.spent}
        | ({"ward_hp": each.ward_hp} if each.ward_max_hp else {})
        for each in character.effects
    }


# Differences are told in this order.
VALUES = (
    CharacterValue("name", N_("name"), uses=Use.DIFFED, may_be_secret=True),
    CharacterValue("present", uses=Use.DIFFED | Use.JSON, fields=("left_at",), read=lambda c: c.left_at is None),
    CharacterValue("life", N_("life"), uses=CORE & ~Use.EXPLAINED),
    CharacterValue("level", N_("level"), uses=Use.DIFFED | Use.JSON | Use.EXPORTED),
    CharacterValue(
        "con",
        N_("Constitution"),
        uses=Use.DIFFED | Use.JSON | Use.EXPORTED,
        fields=("con_score",),
        read=lambda c: c.con_score,
    ),
    CharacterValue("hp", N_("HP"), ("оз", "хп", "хиты"), CORE | Use.SET | Use.CLAIMED),
    CharacterValue("max_hp", N_("maximum HP"), ("max", "макс", "максимум"), CORE | Use.CLAIMED),
    CharacterValue("temp_hp", N_("temporary HP"), ("temp", "врем", "временные"), CORE | Use.SET | Use.CLAIMED),
    CharacterValue("hd", N_("hit dice"), ("кх", "кости"), CORE | Use.SET | Use.CLAIMED),
    CharacterValue(
        "hit_dice", uses=Use.COMPARED | Use.JSON | Use.EXPORTED, fields=("held", "dice"), read=lambda c: c.held
    ),
    CharacterValue(
        "exhaustion", N_("exhaustion"), ("истощение",), CORE | Use.SET | Use.CLAIMED, highest=DEADLY_EXHAUSTION
    ),
    CharacterValue("wounds", N_("wounds"), ("раны",), CORE | Use.CLAIMED),
    CharacterValue("hungry_days", N_("hungry days"), uses=Use.DIFFED | Use.JSON),
    CharacterValue(
        "death_successes",
        N_("death saves passed"),
        ("успехи",),
        Use.DIFFED | Use.JSON | Use.SET,
        highest=DEATH_SAVES - 1,
        in_json=("death_saves",),
    ),
    CharacterValue(
        "death_failures",
        N_("death saves failed"),
        ("провалы",),
        Use.DIFFED | Use.JSON | Use.SET,
        highest=DEATH_SAVES - 1,
        in_json=("death_saves",),
    ),
    CharacterValue(
        "saves_due",
        N_("saves due"),
        uses=Use.DIFFED | Use.COMPARED | Use.JSON,
        fields=("saves",),
        read=lambda c: [save.dc for save in c.saves],
    ),
    CharacterValue(
        "afflictions",
        N_("afflictions"),
        uses=Use.DIFFED | Use.TRACED | Use.COMPARED | Use.JSON,
        read=_afflictions,
        may_be_secret=True,
        in_json=("injuries", "afflictions"),
    ),
    CharacterValue("advantage_until", uses=Use.COMPARED | Use.JSON),
    CharacterValue(
        "abilities",
        uses=Use.DIFFED | Use.TRACED | Use.COMPARED | Use.JSON,
        read=lambda c: {name: ability.left for name, ability in c.abilities.items()},
        by_name=True,
        may_be_secret=True,
        in_json=("abilities", "rolls_due"),
        in_steps="uses",
    ),
    CharacterValue("classes", uses=Use.JSON, by_name=True, may_be_secret=True),
    CharacterValue(
        "effects",
        N_("effects"),
        ("эффекты",),
        CORE & ~Use.EXPORTED,
        read=_effects,
        by_name=True,
        may_be_secret=True,
        in_json=("effects", "effects_spent", "wards"),
        in_steps="effect",
    ),
    CharacterValue(
        "form_hp",
        N_("form's HP"),
        ("облик",),
        CORE & ~Use.EXPORTED,
        fields=("form",),
        read=lambda c: c.form and c.form.hp,
        in_json=("form",),
        in_steps="form",
        in_why="form",
    ),
    CharacterValue(
        "concentrating",
        N_("concentration"),
        ("concentration", "концентрация"),
        CORE & ~Use.EXPORTED,
        may_be_secret=True,
    ),
    CharacterValue("companion", uses=Use.JSON),
    CharacterValue("place", uses=Use.JSON, may_be_secret=True),
    # The status works these out from the rules and the time.
    CharacterValue(
        "rests", N_("rests"), ("rests", "отдых"), Use.DIFFED | Use.EXPLAINED | Use.JSON, by_name=True, in_why="rest"
    ),
    CharacterValue(
        "awake_minutes",
        N_("time awake"),
        ("awake", "сон"),
        Use.DIFFED | Use.EXPLAINED | Use.JSON | Use.EXPORTED,
        fields=("awake_since",),
        in_steps="sleep",
        in_why="sleep",
    ),
    CharacterValue("may_spend", uses=Use.JSON, fields=("allowance", "tied_allowances")),
    CharacterValue("days_behind", uses=Use.JSON, fields=("busy_until",)),
)

# What the sheet says about how the rules apply to someone. It shows through the values above.
SHEET_TRAITS = frozenset(
    {
        *("sheet_max_hp", "hp_per_level", "hp_per_class_level", "die_bonus", "trance", "needs_no"),
        *("resist", "immune", "vulnerable", "blanket_defences"),
    }
)
# What the mechanics keep in order to work out the values above.
BOOKKEEPING = frozenset(
    {
        *("key", "joined", "last_entry", "group", "group_entry"),
        *("con", "con_bonus", "drain", "lasting_drain", "temp_hp_from", "down_since", "died_at", "waking"),
        *("sleeps_in_progress", "marks_passed", "renewed_at", "rested_until", "marched", "exposure", "ordeals"),
        *("had_once", "timed_exhaustion"),
        *("meals", "thirst_levels", "hunger_levels", "reckoned_at"),
    }
)


def values_for(use: Use) -> tuple[CharacterValue, ...]:
    """The rows that have any of these uses."""
    return tuple(value for value in VALUES if value.uses & use)


def names_for(use: Use) -> tuple[str, ...]:
    return tuple(value.name for value in values_for(use))


BY_NAME = {value.name: value for value in VALUES}
# Each way to type a value in `set` or `claim`.
VALUE_WORDS = {word: each.name for each in values_for(Use.SET | Use.CLAIMED) for word in (each.name, *each.words)}

# `why` offers the numbers first, and then these, each of which has an explanation of its own kind.
_ASKED_LAST = ("awake_minutes", "rests", "effects", "form_hp", "concentrating")
EXPLAINED = (
    *(value for value in values_for(Use.EXPLAINED) if value.name not in _ASKED_LAST),
    *(BY_NAME[name] for name in _ASKED_LAST),
)
