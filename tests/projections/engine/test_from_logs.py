"""What importers record: values that a log shows, and times that are estimates."""

from pathlib import Path

import pytest

from ledger.clock import DAY, HOUR
from projections import requests
from projections.campaign import Campaign
from projections.imports.history_writer import add_as_history
from tests import scenario


def imported(*entries):
    campaign = Campaign(next(Path().iterdir()))
    campaign.batch(lambda transaction: [add_as_history(transaction, request, minute) for minute, request in entries])


def test_the_ledger_follows_the_log_and_lists_the_difference(play):
    play(
        "5e-2014",
        """
        observed Mira hp=38; = audit
        observed Mira hp=20 temp_hp=4; = Mira.hp=20 Mira.temp_hp=4; = audit 5; > the log shows HP 20
        """,
    )


@pytest.mark.parametrize("harm", ["damage Mira 40", "damage Mira 400", "afflict Mira exhaustion 6"])
def test_a_log_that_shows_someone_up_wakes_them(play, harm):
    play("5e-2014", f"{harm}; observed Mira hp=0; = audit; observed Mira hp=7; = Mira.hp=7; = audit 6")


def test_estimated_rests_meet_no_limit_and_draw_nothing(gm, play):
    play("5e-2014", "stock --food 1")
    night = requests.Rest("long", estimated=True)
    imported((9 * HOUR, night), (10 * HOUR, night), (20 * HOUR, night))
    scenario.play(gm, '= audit; = supplies.food=1 now="day 2 04:00"; log; > ~')


def test_only_time_that_is_known_makes_a_sleep_save_due(gm, play):
    play("5e-2014", "")
    imported((9 * DAY, requests.Damage("Mira", 1, estimated=True)))
    scenario.play(gm, "= Mira.saves_due=[]; awake 1d; = Mira.saves_due=[10]")
