"""Drafts that are put together one change at a time."""

import pytest

from projections.api import Campaign, Draft, Refused
from projections.api import requests as do


@pytest.fixture
def campaign(gm):
    gm("new Test --rules 5e-2014\njoin Bran --hd 5d10 --con 16 --hp 49\ndamage Bran 30\nscene ogre\ndamage Bran 25")
    return Campaign("Test.campaign")


def tried(campaign, draft):
    return campaign.try_draft(draft, lambda reading, tried: (reading.status().characters["Bran"].hp, tried))


FORGOTTEN_REST = Draft(5).with_change([do.Rest("short", after=3)]).with_change([do.Spend("Bran", (7, 7), rest=6)])


def test_trying_writes_nothing_and_recording_is_one_step(campaign):
    hp, trial = tried(campaign, FORGOTTEN_REST)
    assert (hp, campaign.seen().entries()) == (14, 5)
    assert campaign.record_draft(trial).entries == range(6, 8)
    assert campaign.status().characters["Bran"].hp == 14
    campaign.record(do.Undo())
    assert campaign.status().characters["Bran"].hp == 0


def test_its_own_entries_keep_their_meaning_when_the_game_goes_on(campaign):
    _, stale = tried(campaign, FORGOTTEN_REST)
    campaign.run([do.Note("one"), do.Heal("Bran", 1)])
    with pytest.raises(Refused, match="changed since"):
        campaign.record_draft(stale)
    hp, trial = tried(campaign, FORGOTTEN_REST)
    assert (hp, trial.draft.base, trial.draft.requests[1].rest) == (15, 7, 8)


def test_dice_are_rolled_once(campaign):
    _, trial = tried(campaign, Draft(5).with_change([do.Temp("Bran", "40d100", after=2)]))
    assert tried(campaign, trial.draft)[1].draft == trial.draft and isinstance(trial.draft.requests[0].amount, int)


def test_what_no_longer_fits_is_left_out_with_its_reason(campaign):
    draft = Draft(5).with_change([do.Undo((3,))]).with_change([do.Heal("Bran", 2, after=5)])
    campaign.record(do.Undo((3,)))
    hp, trial = tried(campaign, draft)
    assert hp == 26 and [(change[0].command, error.code) for change, error in trial.left_out] == [
        ("undo", "already_undone")
    ]


def test_the_rules_flag_a_change_and_do_not_refuse_it(campaign):
    _, trial = tried(campaign, Draft(5).with_change([do.Rest("long", after=5)]))
    assert [finding.code for finding in trial.result.problems] == ["no_hp"] and not trial.left_out


def test_a_change_goes_with_those_about_it_and_leaves_its_place_to_those_beside_it():
    draft = FORGOTTEN_REST.with_change([do.Heal("Bran", 1, after="7")]).with_change(
        [do.Amend("#8", do.Heal("Bran", 2))]
    )
    heal, amend = draft.without(0).requests
    assert (heal.after, amend.entry) == (3, "#6")


def test_words_and_times_are_not_taken_for_entries():
    draft = Draft(5).with_change([do.Heal("Bran", 9, after="session 9"), do.Undo(("day", "9")), do.Wait(9, at="9:00")])
    assert draft.rebased(50).changes == draft.changes
