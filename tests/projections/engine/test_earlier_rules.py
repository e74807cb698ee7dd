"""A campaign of release 0.2.1, whose entries meet the rules that have changed since."""

import json

import pytest

from ledger import events
from tests.scenario import play
from tests.test_frozen_formats import FIXTURES, narrowed

FOLDER = FIXTURES / "format-2-rules"


@pytest.fixture
def earlier(gm):
    assert gm.attempt(["import", str(FOLDER / "campaign.jsonl")]).status == 0
    return gm


def test_it_keeps_the_numbers_that_it_had_after_each_entry(earlier):
    for entry, expected in json.loads((FOLDER / "expected.json").read_text(encoding="utf-8")).items():
        assert narrowed(earlier.json(f"status --known-at {entry}"), expected) == expected, entry


def test_its_open_camp_keeps_its_death_saves_and_what_follows_plays_by_todays_rules(earlier):
    play(earlier, "wake; = Odo.life=dying Odo.death_saves.failed=1; wait 1h; = Odo.life=stable")


def test_a_new_choice_replaces_those_that_it_stored(earlier):
    play(earlier, "effect Fen fiendish-resilience --resist acid; set Fen hp=30; damage Fen 4 fire 4 cold; = Fen.hp=22")


def test_a_shift_or_a_note_leaves_an_entry_under_its_own_rules_and_retyping_it_does_not(earlier):
    at_the_end_of_the_wait = "--at 'day 1 13:00'"
    play(earlier, f"amend 5 --note lost; = Odo.life=dying {at_the_end_of_the_wait}")
    play(earlier, f"wait 1m --before 4; = Odo.life=dying {at_the_end_of_the_wait}; undo")
    play(earlier, f"amend 5 wait 5h; = Odo.life=up {at_the_end_of_the_wait}; verify")


def test_its_rules_page_says_how_new_entries_are_played(earlier):
    assert "Only strain, a watch or an unsafe place" in earlier("rules --known-at 30").out


def test_only_the_newest_version_of_each_span_is_revised():
    for topic in events.topics_of(events.Timed):
        version = events.EVENT_TYPES[topic]
        assert version.revised == (events.KINDS[version.kind] is version), topic
