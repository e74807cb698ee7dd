"""The form for a new character, which asks first for what everyone knows: a name, a class and a level."""

from cli.language import N_, _
from cli.presentation.words.units import capitalized, class_name
from cli.web.forms.controls import Control, Values
from ledger.errors import BadInput
from projections.command_fields import Field
from projections.engine.classes import class_names

_CLASS = Field("choice", N_("Class"), name="class")
_LEVEL = Field("number", N_("Level"), N_("Leave it empty for level 1."), name="level")
_ON_THE_FACE = ("name", "con", "hp")
_HINTS = {
    "con": N_("The score, such as 14."),
    "hp": N_("The maximum. Leave it empty for the class's average."),
    "classes": N_("Further classes, each with its level, such as fighter 1."),
}


def newcomer_controls(controls: list[Control], values: Values) -> list[Control]:
    """The controls of `join` with a class and a level after the name, and all but a few of the others folded away."""
    for control in controls:
        name = control.field.name
        control.field = control.field._replace(seldom_used=name not in _ON_THE_FACE)
        control.hint = _(_HINTS[name]) if name in _HINTS else ""
        # Constitution is only marked: a companion or a return needs none.
        control.marked = name == "con"
        # A newcomer has nothing to leave as it is.
        if control.field.kind == "switch":
            control.offers = {"no" if "no" in control.chosen else "": _("no"), "yes": _("yes")}
    titles = {name: capitalized(class_name(name)) for name in class_names().values()}
    offers = dict(sorted(titles.items(), key=lambda pair: pair[1])) | {"": _("Another, or none")}
    asked = [
        Control(_CLASS, "one", offers, values.getlist(_CLASS.name), {}),
        Control(_LEVEL, "text", {}, values.getlist(_LEVEL.name), {}),
    ]
    return [controls[0], *asked, *controls[1:]]


def class_chosen(values: Values) -> tuple[str, ...]:
    """The class and level that the form holds, as `join` takes them. Empty if it holds none."""
    name, level = values.get(_CLASS.name, ""), values.get(_LEVEL.name, "").strip()
    if level and not name:
        raise BadInput("level_without_class", "Choose a class for that level, or empty the level and give hit dice.")
    return (f"{name} {level or 1}",) if name else ()
