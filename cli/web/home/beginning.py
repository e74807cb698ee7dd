"""The ways in which a campaign comes onto the shelf."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from cli.commands.demo import make_demo
from cli.context import DEMO_FILE
from cli.formats.importer import Archive
from cli.formats.importing import brought_in
from cli.web.allowed import check_bundled
from cli.web.home.shelf import Shelf
from cli.web.uploads import Upload
from ledger.archive import campaign_name
from ledger.errors import BadInput, StorageError
from projections.campaign import SUFFIX, Campaign
from projections.requests import New

CALENDARS = ("harptos", "gregorian")

_SQLITE = b"SQLite format 3\0"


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


def restored(shelf: Shelf, upload: Upload) -> Campaign | None:
    """A campaign of its own for an upload that is a whole one. None for sheets and logs, which need one to go into."""
    if upload.content.startswith(_SQLITE) or upload.path.suffix.lower() == SUFFIX:
        return _copied(shelf, upload)
    if not any(isinstance(each, Archive) for each in brought_in(upload.content, upload.path)):
        return None
    archive = BytesIO(upload.content)
    campaign = shelf.place_for(campaign_name(archive))
    campaign.restore(archive)
    return campaign


def _copied(shelf: Shelf, upload: Upload) -> Campaign:
    with TemporaryDirectory() as folder:
        source = Campaign.in_file(Path(folder) / f"upload{SUFFIX}")
        source.path.write_bytes(upload.content)
        try:
            campaign = shelf.place_for(source.seen().info().campaign)
            source.backup(campaign.path)
        except StorageError as error:
            if str(error.data.get("path")) == str(source):
                error.data["path"] = upload.path
            raise
    return campaign
