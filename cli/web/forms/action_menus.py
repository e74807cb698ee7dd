"""What the menus of actions list: More for the party, the one on each card, and History's "Add something here"."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cli.language import _
from cli.parsing.command_lookup import every_command
from cli.web.forms.request_form import requests_with_forms
from projections.command_fields import STARTING, fields_of
from projections.requests import Spend, Wake
from projections.requests.undo_redo import Correction

# A card or the toolbar has a control of its own for these, or only imports need them.
_ONLY_WHEN_SEARCHED = {"deathsave", "stabilize", "revive", "save", "observed", "rest", "camp", "wake", "meal", "wait"}
_OFTEN_FOR_SEVERAL = {"damage", "heal", "effect", "spend", "split"}
_QUESTIONS = {"plan", "recap", "stats"}


class Action(NamedTuple):
    """One item of a menu. A question is answered at once; any other opens its form.

    `words` are what a search looks through. One that is not `listed` shows only when a search finds it.
    """

    command: str
    title: str
    summary: str
    words: str
    is_question: bool
    listed: bool


class ActionMenu(NamedTuple):
    """The few common actions, and all the others by heading."""

    common: list[Action]
    groups: dict[str, list[Action]]


def card_menu() -> ActionMenu:
    """The menu of one character's card."""
    return _menu(("damage", "temp", "cast", "effect"), _forms_for_one(), _ONLY_WHEN_SEARCHED)


def party_menu() -> ActionMenu:
    """The menu behind More. A search also finds what the cards list."""
    unlisted = (_forms_for_one() - _OFTEN_FOR_SEVERAL) | _ONLY_WHEN_SEARCHED
    return _menu(("scene", "session", "recap", "join"), _new_entry_forms() | _QUESTIONS, unlisted)


def placing_menu() -> ActionMenu:
    """What can go after an entry. Hit dice and a waking go where they belong."""
    placed = {name for name in _new_entry_forms() if "after" in fields_of(requests_with_forms()[name])}
    return _menu(("use", "cast", "effect", "temp"), placed - {Spend.command, Wake.command}, ("observed",))


def _new_entry_forms() -> set[str]:
    """The commands with forms, but for corrections, which start from their entry."""
    return {name for name, kind in requests_with_forms().items() if not issubclass(kind, Correction)}


def _forms_for_one() -> set[str]:
    fields = {name: fields_of(requests_with_forms()[name]) for name in _new_entry_forms()}
    return {name for name, own in fields.items() if "who" in own and own["who"].required}


def _menu(common: Sequence[str], offered: Collection[str], unlisted: Collection[str]) -> ActionMenu:
    groups: dict[str, list[Action]] = {}
    for name, kind in sorted(every_command().items(), key=lambda pair: pair[1].about.topic == STARTING):
        if name in offered and name not in common:
            groups.setdefault(_(kind.about.topic), []).append(_action(name, listed=name not in unlisted))
    return ActionMenu([_action(name, listed=True) for name in common], groups)


def _action(command: str, *, listed: bool) -> Action:
    about = every_command()[command].about
    title, summary = _(about.title), _(about.summary)
    words = f"{title} {summary} {command} {about.russian}"
    return Action(command, title, summary, words, command in _QUESTIONS, listed)
