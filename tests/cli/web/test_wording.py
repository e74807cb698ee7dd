import pytest

from cli.parsing.command_lookup import every_command
from cli.parsing.invocation import Help, Record
from cli.parsing.read_commands import Reconcile, Why
from cli.web.forms.button_labels import in_words
from projections import requests


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (requests.Rest("short", "Mira", when_ready=True), "Short rest: Mira (wait until it is allowed)"),
        (requests.Rest("long", watch={"Bran": 120}, food=0.0), "Long rest (food: 0; watches: Bran 2h)"),
        (requests.Undo((range(5, 8), 9), ("Bran",)), "Undo #5–#7, #9 (only for: Bran)"),
        (requests.Amend(4, requests.Damage("Mira", 9, type="fire")), "Amend #4 → damage: Mira, 9 (type: fire)"),
        (requests.Spend("Mira", ((8, 5), (8, None))), "Spend hit dice: Mira, 5 (d8), wound (d8)"),
        (requests.Set("Mira", {"temp_hp": 3, "slot2": 1}), "Set values: Mira, temporary HP 3, level 2 slots 1"),
        (Record(requests.Wake(), dry_run=True), "Preview: break camp"),
        (requests.Undo((5,), ()), "Undo #5"),
        (Reconcile(7), "Find the cause #7"),
        (Why("Mira", "hd"), "Why: Mira, hit dice"),
        (Help(requests.Rest), "Help: Rest"),
    ],
)
def test_a_command_in_words(command, words):
    assert in_words(command) == words


@pytest.mark.parametrize("kind", [kind for kind in every_command().values() if kind.about.example])
def test_no_example_has_a_flag_or_python_in_its_words(kind):
    words = in_words(kind(**kind.about.example))
    assert words.startswith(kind.about.title) or kind is requests.Rest
    assert not any(mark in words for mark in ("--", "{", "('", "None", "True"))
