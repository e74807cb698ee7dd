"""Each kind of field as a control: what it offers, what it holds for a value, and the value that it gives."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct
from werkzeug.datastructures import MultiDict

from cli.language import N_, _, is_russian, language
from cli.presentation.html.cards import removable
from cli.presentation.words.units import die, duration, rest_name
from cli.web.forms.button_labels import name_of
from cli.web.forms.current_values import numbers_of
from ledger import limits
from ledger.dice import normalised
from ledger.errors import BadInput
from ledger.number_parsing import whole
from projections.command_fields import Field, Kind
from projections.command_syntax.line_writer import spelled
from projections.command_syntax.russian_values import in_russian
from projections.engine.classes import class_names
from projections.engine.damage_types import SPELLINGS
from projections.engine.effect_catalogue import catalogue, is_only_cast, spell_spellings
from projections.engine.name_lookup import PARTY
from projections.engine.rules.loading import BUNDLED, load_rules, options_of
from projections.queries.status import CharacterStatus, Status
from projections.requests.afflictions import AFFLICTIONS

Values = MultiDict[str, str]
"""What a form holds, by the name of each field. The keys of a field's pairs are under its name and `.key`."""

Widget = Literal["text", "boxes", "flag", "one", "several", "pairs", "form"]

WIDGETS: dict[Kind, Widget] = {
    "characters": "several",
    "character": "one",
    "amount": "text",
    "number": "text",
    "quantity": "text",
    "duration": "text",
    "time": "text",
    "entry": "text",
    "choice": "one",
    "flag": "flag",
    "switch": "one",
    "name": "text",
    "text": "text",
    "list": "boxes",
    "words": "boxes",
    "values": "pairs",
    "watches": "pairs",
    "pools": "pairs",
    # A choice among what is bundled.
    "file": "one",
    "files": "several",
    # The form of the inner request, as for an amendment.
    "request": "form",
}

_HIT_DICE = (6, 8, 10, 12)
_UNITS = {"d": N_("{count}d"), "h": N_("{count}h"), "m": N_("{count}m")}


class Control(Struct):
    """One field of a form, ready to be drawn.

    `chosen` is what is typed or ticked, and `pairs` the same by key. `offers` are values with their labels.

    `today` is what the ledger has for each key. A control with `rests` is only for those kinds of rest.
    """

    field: Field
    widget: Widget
    offers: dict[str, str]
    chosen: list[str]
    pairs: dict[str, str]
    today: Mapping[str, int | str] = {}
    rests: list[str] | None = None
    # Shown as required, though the form can be sent without it.
    marked: bool = False
    # In place of the field's own, where it depends on the campaign.
    hint: str = ""

    @property
    def is_filled(self) -> bool:
        return any(self.chosen)


def label_of(field: Field) -> str:
    """How an error on the page names a field."""
    return _("“{label}”").format(label=_(field.label))


def named_in(values: Values, status: Status) -> CharacterStatus | None:
    """The character whom a form is for, if it is for just one."""
    who = values.getlist("who")
    return status.characters.get(who[0]) if len(who) == 1 else None


def control_for(field: Field, values: Values, status: Status, *, in_order: bool) -> Control:
    """The control for a field, holding these values.

    `in_order` says that the field is one of the command's arguments, whose words are typed side by side.
    """
    # An entry that is being changed may be given to someone else, so it offers what anyone has.
    named = None if "amend" in values and field.among == "abilities" else named_in(values, status)
    offers, chosen, pairs = _offers(field, status, named), values.getlist(field.name), {}
    widget = "text" if field.kind == "words" and in_order else WIDGETS[field.kind]
    if offers and (field.among == "running" or (field.among, field.kind) == ("abilities", "name")):
        # No other name would be taken.
        widget = "one"
    if widget == "pairs":
        pairs = dict.fromkeys(offers, "") | {key: value for key, value in _pairs(field, values) if value}
    elif widget == "one" and not offers and field.kind == "choice":
        widget = "text"
    elif widget in ("one", "several"):
        if widget == "one" and not field.required:
            offers = {"": _("as it is") if field.kind == "switch" else _("not given")} | offers
            chosen = chosen or [""]
        # An entry may be of a kind that today's rules lack.
        offers |= {value: value for value in chosen if value not in offers}
    return Control(field, widget, offers, chosen, pairs, numbers_of(named) if named and field.kind == "values" else {})


def fill(values: Values, field: Field, value: Any, *, in_order: bool) -> None:
    """Puts into a form what it must hold in order to give this value."""
    match field.kind, value:
        case _, bool():
            texts = ["yes" if value else "no"]
        case _, Mapping():
            values.setlist(f"{field.name}.key", [f"d{key}" if field.kind == "pools" else key for key in value])
            each_as = field._replace(kind="duration" if field.kind == "watches" else "number")
            texts = [text for each in value.values() for text in spelled(each_as, each)]
        case "characters" | "character" | "list", (_, *_):
            texts = list(value)
        case "quantity", float() if value.is_integer():
            texts = [str(int(value))]
        case _:
            texts = list(spelled(field, value))
    if field.among == "types" and is_russian():
        texts = [in_russian(field, text) for text in texts]
    if field.kind in ("duration", "watches"):
        texts = [
            re.sub(r"(\d+)([dhm])(?![a-z])", lambda part: _(_UNITS[part[2]]).format(count=part[1]), t) for t in texts
        ]
    values.setlist(field.name, [" ".join(texts)] if field.kind == "words" and in_order else texts)


def value_of(field: Field, values: Values, *, in_order: bool) -> Any:
    """The value that a field's control holds, or None if it is empty."""
    texts = tuple(text for value in values.getlist(field.name) if (text := value.strip()))
    if not texts:
        return None
    match field.kind:
        case "flag" | "switch":
            return texts[0] == "yes"
        case "characters" if PARTY in texts:
            if len(texts) > 1:
                raise BadInput(
                    "party_and_names",
                    "For {label}, tick either the whole party or some of them.",
                    label=label_of(field),
                )
            return PARTY
        case "words" if in_order:
            return tuple(word for text in texts for word in text.replace(",", " ").split())
        case "characters" | "character" | "list" | "words" | "files":
            return texts
        case "values" | "watches" | "pools":
            return _mapping(field, [(key, value) for key, value in _pairs(field, values) if value]) or None
    return texts[0]


def _pairs(field: Field, values: Values) -> list[tuple[str, str]]:
    rows = zip(values.getlist(f"{field.name}.key"), values.getlist(field.name), strict=False)
    return [(key.strip(), value.strip()) for key, value in rows]


def _mapping(field: Field, rows: list[tuple[Any, Any]]) -> dict[Any, Any]:
    if field.kind == "pools" and all(key for key, _count in rows):
        rows = [(whole(normalised(key).removeprefix("d"), 2, limits.DIE_FACES), whole(count)) for key, count in rows]
        rows = [(faces, count) for faces, count in rows if count]
    mapping = dict(rows)
    if not all(mapping) or len(mapping) < len(rows):
        raise BadInput("bad_pairs", "In {label}, give each number a name of its own.", label=label_of(field))
    return mapping


def _offers(field: Field, status: Status, named: CharacterStatus | None) -> dict[str, str]:
    everyone, info = status.characters, status.info
    groups = [group.name for group in status.groups if group.name]
    concerned = [named] if named else everyone.values()
    match field.kind:
        case "characters":
            return {PARTY: _("The whole party")} | {name: name for name in [*groups, *everyone]}
        case "character" | "watches":
            return {name: name for name in everyone}
        case "switch":
            return {"yes": _("yes"), "no": _("no")}
        case "pools":
            return {f"d{faces}": die(faces) for faces in _HIT_DICE}
    values: Iterable[str] = [each.value for each in field.choices]
    match field.among:
        case "rests":
            return {name: f"{rest_name(name)}, {duration(kind.minutes)}" for name, kind in info.rules.rests.items()}
        case "rules":
            return {name: _(load_rules(name).title or name) for name in BUNDLED}
        case "options":
            return {name: _(about or name) for rules in BUNDLED for name, about in options_of(rules).items()}
        # What is picked from these lands in a box, so it is in the GM's language.
        case "effects":
            names = [
                name for name, known in catalogue(info.rules).items() if known.minutes != 0 or not is_only_cast(known)
            ]
            afflictions = (
                next(w for w in (each.value, *each.words) if w.isascii() == (language.get() == "en"))
                for each in AFFLICTIONS
            )
            return dict.fromkeys(sorted([*afflictions, *(name_of(field, name, info) for name in names)]), "")
        case "spells":
            return dict.fromkeys(
                sorted({name_of(field, name, info) for name in spell_spellings(info.rules).values()}), ""
            )
        case "classes":
            return dict.fromkeys(sorted(f"{name_of(field, name)} 1" for name in class_names().values()), "")
        case "types":
            values = SPELLINGS.values()
        case "abilities":
            values = (name for character in concerned for name in character.abilities)
        case "running":
            return {name: text for character in concerned for name, text in removable(character, info).items()}
        case "afflictions":
            values = (each.name for character in concerned for each in character.afflictions)
        case "absent":
            values = (name for name, character in everyone.items() if not character.present)
        case _ if field.kind == "values" and named:
            values = [*values, *named.abilities]
    return {value: name_of(field, value, info) for value in values}
