"""A form for each request, derived from its declared fields, and the request that a filled form stands for."""

from collections.abc import Container, Iterator, Mapping
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from cli.language import N_, _
from cli.parsing.command_lookup import every_command
from cli.web.access.allowed_commands import is_offered
from cli.web.forms.button_commands import unpack_commands
from cli.web.forms.controls import WIDGETS, Control, Values, control_for, fill, label_of, named_in, value_of
from cli.web.forms.current_values import place_kept, presets
from cli.web.forms.newcomer import class_chosen, newcomer_controls
from cli.web.forms.rest_terms import rests_using, show_place_terms
from ledger import events
from ledger.errors import BadInput
from ledger.number_parsing import entry_number
from projections.command_fields import Field, fields_of
from projections.queries.status import Status
from projections.reading import Reading
from projections.requests import Amend, Downtime, Effect, Join, Place, Request, Wake
from projections.requests.from_event import request_of
from projections.requests.places import SAFETIES
from projections.requests.rest_kinds import rest_kind
from projections.requests.rests import RestTerms
from projections.requests.undo_redo import Correction

# Confirming a preview is the consent, and the author is whoever runs the page.
_NOT_ASKED = ("yes", "by")
# What a form says of itself: the entry that it amends, whether that was secret, fields that it insists on, and the
# request that is to follow it.
_TERMS = ("command", "amend", "was_secret", "needs", "then")
# Under this prefix a form keeps what it opened with. A field that still holds that is not given.
_PRESET = "preset."
# Asked with a rest that needs safety, as long as no place has been given.
_PLACE = Field("choice", N_("Where are they?"), N_("This stays until you change it."), choices=SAFETIES, name="place")
# An effect that the rules do not know is refused without it.
_ON_THE_FACE = [(Effect, "duration")]
_KEEPS_ITS_PLACE = N_("Leave it empty to keep the entry where it is.")
_ONE_TO_A_BOX = N_("Options of the rule set, one to a box.")


class Form(Struct):
    """A request's form, ready to be drawn.

    `terms` are sent back as they are. `rest` is the kind of rest that it stands for as it opens.
    """

    command: str
    title: str
    about: str
    controls: list[Control]
    terms: list[tuple[str, str]]
    amends: int | None
    always_previewed: bool
    rest: str

    @property
    def is_for_newcomer(self) -> bool:
        return self.command == Join.command and not self.amends


@cache
def requests_with_forms() -> dict[str, type[Request]]:
    return {
        name: kind
        for name, kind in every_command().items()
        if issubclass(kind, Request) and is_offered(kind)
        if all(WIDGETS[field.kind] != "form" for field in fields_of(kind).values())
    }


def has_form(event: events.Event) -> bool:
    """Whether an entry can be changed in a form."""
    return event.kind in requests_with_forms() and not isinstance(event, events.Adoption)


def form_for(values: Values, status: Status, scenes: Mapping[str, dict[str, str]] | None = None) -> Form:
    """The form of the command in `values`, filled in with them.

    `scenes` are what to suggest in the fields that place an entry, by field.
    """
    kind = _kind(values)
    amends = entry_number(values["amend"]) if "amend" in values else None
    controls = []
    for field in _fields(kind, values):
        if amends and field.name == "at":
            field = field._replace(hint=_KEEPS_ITS_PLACE)
        elif field.among == "options":
            field = field._replace(hint=_ONE_TO_A_BOX)
        controls.append(control_for(field, values, status, in_order=field.name in kind.about.arguments))
        if issubclass(kind, RestTerms):
            controls[-1].rests = rests_using(field.name, status.info.rules)
            if not amends and not any(map(values.get, ("at", "after", "before"))):
                show_place_terms(controls[-1], status)
        if scenes and field.name in scenes:
            controls[-1].offers = scenes[field.name]
    if kind is Join and not amends:
        controls = newcomer_controls(controls, values)
    if status.needs_place and issubclass(kind, RestTerms) and kind is not Wake and not amends:
        asked = control_for(_PLACE._replace(required=True), values, status, in_order=False)
        asked.rests = rests_using("safe", status.info.rules)
        controls = [each for each in controls if each.field.name not in ("safe", "unsafe") or each.is_filled]
        controls.insert(len(kind.about.arguments), asked)
    return Form(
        kind.command,
        _("Change #{entry}").format(entry=amends) if amends else _(kind.about.title),
        _("Change what was wrong, and leave the rest.") if amends else _(kind.about.summary),
        controls,
        [(name, value) for name, value in values.items(multi=True) if name in _TERMS or name.startswith(_PRESET)],
        amends,
        bool(amends) or issubclass(kind, Correction),
        _rest_meant(kind, values, status) if issubclass(kind, RestTerms) else "",
    )


def _rest_meant(kind: type[Request], values: Values, status: Status) -> str:
    rules = status.info.rules
    if kind is Wake and status.camps:
        return status.camps[0].kind
    return rules.downtime if kind is Downtime else values.get("kind") or rest_kind("", rules).name


def with_defaults(given: Values, status: Status) -> Values:
    """The values that a form opens with: those given, the defaults, and today's values of what it would change."""
    kind, values, preset = _kind(given), Values(given), Values()
    today = presets(kind, status, named_in(given, status))
    kept = place_kept(status) if kind is Place and "safety" not in given else {}
    for field in _fields(kind, given):
        if field.default and field.name not in [*given, *given.getlist("needs")]:
            fill(values, field, field.default, in_order=field.name in kind.about.arguments)
        elif kept.get(field.name) and field.name not in given:
            fill(values, field, kept[field.name], in_order=False)
        elif field.name in today and field.name not in given:
            fill(preset, field, today[field.name], in_order=False)
    for name, value in preset.items(multi=True):
        values.add(name, value)
        values.add(_PRESET + name, value)
    return values


def values_of(request: Request, only: Container[str] | None = None) -> Values:
    """What a form must hold in order to give this request, or `only` some of its fields."""
    values = Values({"command": request.command})
    for name, field in fields_of(type(request)).items():
        value = getattr(request, name)
        if value is not None and (value != field.default or field.default) and (only is None or name in only):
            fill(values, field, value, in_order=name in request.about.arguments)
    return values


def amendment_values(today: Reading, number: int) -> Values:
    event = today.entry(number).event
    request = request_of(event, today.info())
    if request is None:
        raise _no_form()
    values = values_of(request)
    values["amend"], values["note"] = str(number), event.note
    if event.secret:
        values["secret"] = values["was_secret"] = "yes"
    return values


def requests_from(values: Values) -> list[Request]:
    """What a whole form records: its own request, the place that it asked for, and whatever was waiting for it."""
    asked, place = request_from(values), values.get(_PLACE.name)
    requests = [asked]
    if place and isinstance(asked, RestTerms):
        # Where they were at another time says nothing of where they are.
        is_safe = place == "safe"
        requests = [replace(asked, safe=is_safe, unsafe=not is_safe)] if asked.is_placed else [Place(place), asked]
    following = unpack_commands(values["then"]) if "then" in values else []
    return requests + [each for each in following if isinstance(each, Request)]


def request_from(values: Values) -> Request:
    """The request that a filled form stands for."""
    kind, given = _kind(values), {}
    preset = Values((key.removeprefix(_PRESET), each) for key, each in values.items(True) if key.startswith(_PRESET))
    for field in _fields(kind, values):
        value = value_of(field, values, in_order=field.name in kind.about.arguments)
        if value is not None and value != value_of(field, preset, in_order=False):
            given[field.name] = value
        elif field.required:
            raise BadInput("empty_field", "Nothing is given for {label}. Fill it in.", label=label_of(field))
    if kind is Join and (chosen := class_chosen(values)):
        given["classes"] = (*chosen, *given.get("classes", ()))
    if "amend" not in values:
        return kind(**given)
    # On the command line an amendment keeps a note, a source and a secret unless told otherwise. A form shows them.
    given = dict.fromkeys(fields_of(kind).keys() & {"note", "source"}, "") | given
    if "really_for" in values:
        given["who"] = (values["really_for"],)
    reveal = "was_secret" in values and not given.get("secret")
    return Amend(entry_number(values["amend"]), kind(**given), reveal=reveal)


def _kind(values: Values) -> type[Request]:
    if (kind := requests_with_forms().get(values.get("command", ""))) is None:
        raise _no_form()
    return kind


def _fields(kind: type[Request], values: Values) -> Iterator[Field]:
    for name, field in fields_of(kind).items():
        if name not in _NOT_ASKED:
            # With nobody ticked, a default such as the party would be the opposite of what is shown.
            insists = name in values.getlist("needs") or (field.kind == "characters" and bool(field.default))
            if insists or (kind, name) in _ON_THE_FACE:
                yield field._replace(required=insists, seldom_used=False)
            else:
                yield field


def _no_form() -> BadInput:
    return BadInput("no_form", "That command has no form. Type it on the command line.")
