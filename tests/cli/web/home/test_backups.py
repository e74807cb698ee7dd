from datetime import date

from cli.web.home.backups import back_up, backing_up
from cli.web.home.campaign_folder import CampaignFolders
from projections.campaign import Campaign
from projections.requests import New, Note


def started(title):
    campaign = CampaignFolders().place_for(title)
    campaign.record(New(title, "e5e"))
    return campaign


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


def test_stopping_the_page_backs_up_only_its_own_campaigns_into_the_documents(gm, tmp_path):
    ours, theirs = started("T"), Campaign.create("U.campaign", "e5e")
    with backing_up(CampaignFolders(), lambda: [ours, theirs]):
        ours.record(Note("played"))
    (backup,) = CampaignFolders().documents.glob("Backups/*/*")
    assert Campaign(backup).head_hash() == ours.head_hash() and list(tmp_path.iterdir()) == [tmp_path / "U.campaign"]
    ours.path.unlink()
    assert started("T").name == "T 2"
