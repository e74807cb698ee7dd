"""What the routes of each kind of site work with. A Blueprint gets it from the application that it is part of."""

from collections.abc import Callable
from typing import TypeVar

from flask import current_app

from cli.web.access.network_sharing import NetworkSharing
from cli.web.history.draft_store import DraftStore
from cli.web.history.story_cache import StoryCache
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.lru_store import LruStore
from cli.web.open_campaign import OpenCampaign
from cli.web.player.gm_notices import GmNotices
from cli.web.recording.submissions import Submissions
from cli.web.replies.reply import Reply
from cli.web.view_cache import ViewCache
from projections.campaign import Campaign
from projections.queries.running_balances import Balances
from projections.recording.draft_changes import Draft

T = TypeVar("T")

# The key in `Flask.extensions`.
CONTEXT = "restledger"

_REPLIES_KEPT = 2_000
_REDIRECTS_KEPT = 20
_VERSIONS_KEPT = 10


class CampaignSite:
    """A site that shows one campaign. With `players`, its views are given no secrets."""

    def __init__(self, opened: OpenCampaign, *, players: bool, draft: Callable[[], Draft] = Draft) -> None:
        self.opened = opened
        self.views = ViewCache(opened.campaign, opened.notifier, draft, players=players)
        # By request id, for a request that is sent again.
        self.recorded_replies: LruStore[Reply] = LruStore(_REPLIES_KEPT)


class GmSite(CampaignSite):
    """The GM's site, which also records anything, and hands out links."""

    def __init__(self, opened: OpenCampaign, network: NetworkSharing, folders: CampaignFolders) -> None:
        self.drafts = DraftStore(opened.campaign, opened.database, opened.place, opened.notifier)
        super().__init__(opened, players=False, draft=lambda: self.drafts.current().draft)
        self.stories = StoryCache(opened.campaign)
        # Today's numbers in each kept version.
        self.version_balances: LruStore[Balances] = LruStore(_VERSIONS_KEPT)
        self.network = network
        self.folders = folders
        self.submissions = Submissions(opened.campaign)
        self.notices = GmNotices(opened.approvals)
        # Without the script, a reply is shown by the page that its request is redirected to.
        self.replies_to_show: LruStore[Reply] = LruStore(_REPLIES_KEPT)


class StartSite:
    """The start page, which lists, creates, opens and moves campaigns."""

    def __init__(
        self,
        folders: CampaignFolders,
        open_campaign: Callable[[Campaign], OpenCampaign],
        move: Callable[[Campaign], None],
    ) -> None:
        self.folders = folders
        self.open_campaign = open_campaign
        self.move = move
        # By request id, so that a double click does not make two campaigns.
        self.redirects: LruStore[str] = LruStore(_REDIRECTS_KEPT)


def campaign_site() -> CampaignSite:
    return _context(CampaignSite)


def gm_site() -> GmSite:
    return _context(GmSite)


def start_site() -> StartSite:
    return _context(StartSite)


def _context(kind: type[T]) -> T:
    """The current application's context. A GM's route that was registered on a player's site would fail here."""
    context = current_app.extensions[CONTEXT]
    if not isinstance(context, kind):
        raise TypeError(f"this route needs a {kind.__name__}")
    return context
