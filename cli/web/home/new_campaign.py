"""The ways in which a campaign comes onto the shelf."""

from cli.commands.demo import make_demo
from cli.context import DEMO_FILE
from cli.web.access.allowed_commands import check_bundled
from cli.web.home.campaign_folder import Shelf
from ledger.errors import BadInput
from ledger.jsonl_archive import campaign_name
from projections.campaign import Campaign
from projections.imports.importer import Archive
from projections.requests import New

CALENDARS = ("harptos", "gregorian")


def started(shelf: Shelf, new: New) -> Campaign:
    check_bundled(str(new.rules))
    if new.calendar not in (None, *CALENDARS):
        raise BadInput(
            "bundled_calendar", "On the page, choose one of these calendars: {choices}.", choices=", ".join(CALENDARS)
        )
    campaign = shelf.place_for(new.name)
    campaign.record(new)
    return campaign


def demo(shelf: Shelf) -> Campaign:
    campaign = shelf.in_folder(DEMO_FILE)
    make_demo(campaign)
    return campaign


def restored(shelf: Shelf, archive: Archive) -> Campaign:
    campaign = shelf.place_for(campaign_name(archive.file))
    campaign.restore(archive.file)
    return campaign
