"""A campaign that the page has open."""

from cli.web.change_notifier import ChangeNotifier
from cli.web.database import Link, PageDatabase, Role, place_of
from cli.web.folder_watcher import FolderWatcher
from cli.web.player.approval_queue import ApprovalQueue
from cli.web.recording.idempotency import IdempotentCampaign
from projections.campaign import Campaign


class OpenCampaign:
    """A campaign that is being served, with what its sites share.

    Its `place` holds its first entry's hash, so a later campaign in the same file inherits none of its links.
    """

    def __init__(self, campaign: Campaign, database: PageDatabase) -> None:
        self.campaign = IdempotentCampaign(campaign, database)
        self.database = database
        self.notifier = ChangeNotifier(campaign)
        self.place = f"{place_of(campaign.path)}#{campaign.seen(known_at=1).head_hash()}"
        self.folder_watcher = FolderWatcher(self.campaign, self.notifier)
        self.approvals = ApprovalQueue(self.campaign, database, self.place, self.notifier)

    def link(self, role: Role) -> Link:
        return self.database.link(self.place, role)
