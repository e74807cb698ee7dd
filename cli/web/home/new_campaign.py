"""Making a campaign from the start page: a new one, the demo, or one from an archive."""

from cli.commands.demo import make_demo
from cli.context import DEMO_FILE
from cli.web.access.allowed_commands import check_bundled
from cli.web.home.campaign_folder import CampaignFolders
from ledger.errors import BadInput
from ledger.jsonl_archive import campaign_name
from projections.campaign import Campaign
from projections.imports.importer import Archive
from projections.requests import New

CALENDARS = ("harptos", "gregorian")


def create(folders: CampaignFolders, new: New) -> Campaign:
    check_bundled(str(new.rules))
    if new.calendar not in (None, *CALENDARS):
        raise BadInput(
            "bundled_calendar", "On the page, choose one of these calendars: {choices}.", choices=", ".join(CALENDARS)
        )
    campaign = folders.place_for(new.name)
    campaign.record(new)
    return campaign


def create_demo(folders: CampaignFolders) -> Campaign:
    campaign = folders.in_folder(DEMO_FILE)
    make_demo(campaign)
    return campaign


def restore(folders: CampaignFolders, archive: Archive) -> Campaign:
    campaign = folders.place_for(campaign_name(archive.file))
    campaign.restore(archive.file)
    return campaign
