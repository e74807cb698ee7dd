from datetime import date

from cli.web.home.backups import back_up, backing_up
from cli.web.home.campaign_folder import CampaignFolders
from projections.campaign import Campaign
from projections.requests import New, Note


def started(title):
    campaign = CampaignFolders().place_for(title)
    campaign.record(New(title, "e5e"))
    return campaign


def backed_up():
    return {Campaign(backup).head_hash() for backup in CampaignFolders().documents.glob("Backups/*/*")}


def test_the_last_ten_days_of_play_are_kept_as_they_ended(gm):
    campaign = started("T")
    folder = CampaignFolders().backups_of(campaign)
    for day in range(1, 26):
        for _ in range(2 * (day % 2)):
            campaign.record(Note("played"))
            back_up(campaign, folder, date(2026, 3, day))
        back_up(campaign, folder, date(2026, 3, day))
    kept = {path.name: Campaign(path).seen().entries() for path in folder.iterdir()}
    assert kept == {f"2026-03-{day:02}.campaign": day + 2 for day in range(7, 26, 2)}


def test_stopping_the_page_backs_up_whatever_it_serves_into_the_documents(gm, tmp_path):
    ours, namesake = started("T"), Campaign.create("T.campaign", "zhmykh")
    with backing_up(CampaignFolders(), lambda: [ours, namesake]):
        ours.record(Note("played"))
    assert backed_up() == {ours.head_hash(), namesake.head_hash()}
    assert list(tmp_path.iterdir()) == [tmp_path / "T.campaign"]
    ours.path.unlink()
    assert started("T").name == "T 2"


def test_a_campaign_on_a_server_is_backed_up_too(gm, database):
    shared = Campaign.create(f"{database}?campaign=Cormyr", "e5e")
    with backing_up(CampaignFolders(), lambda: [shared]):
        shared.record(Note("played"))
    assert backed_up() == {shared.head_hash()}
