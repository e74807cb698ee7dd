"""What the table's two menus list: More for the party, and the one on each card."""

from typing import NamedTuple

from cli.language import _
from cli.parsing.command_lookup import every_command
from cli.web.forms.request_form import menu
from projections.command_fields import STARTING

_COMMON_FOR_ONE = ("damage", "temp", "effect", "sheet")
_COMMON_FOR_PARTY = ("scene", "session", "recap", "join")
# A card or the toolbar has a control of its own for these, or only imports need them.
_ONLY_WHEN_SEARCHED = ("deathsave", "stabilize", "revive", "save", "observed", "rest", "camp", "wake", "meal", "wait")
_OFTEN_FOR_SEVERAL = ("damage", "heal", "effect", "spend", "split")
_QUESTIONS = ("plan", "recap", "stats")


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


def action_menu(*, for_one: bool) -> ActionMenu:
    """The menu of one character's card, or of the whole party."""
    common = _COMMON_FOR_ONE if for_one else _COMMON_FOR_PARTY
    listed = [*menu(for_one=True)] if for_one else [*menu(for_one=False), *_OFTEN_FOR_SEVERAL, *_QUESTIONS]
    offered = {*listed, *menu(for_one=True)} - {*common}
    groups: dict[str, list[Action]] = {}
    for name, kind in sorted(every_command().items(), key=lambda pair: pair[1].about.topic == STARTING):
        if name in offered:
            action = _action(name, listed=name in listed and name not in _ONLY_WHEN_SEARCHED)
            groups.setdefault(_(kind.about.topic), []).append(action)
    return ActionMenu([_action(name, listed=True) for name in common], groups)


def _action(command: str, *, listed: bool) -> Action:
    about = every_command()[command].about
    title, summary = _(about.title), _(about.summary)
    return Action(command, title, summary, f"{title} {summary} {command} {about.russian}", command in _QUESTIONS, listed)
