"""A campaign that the page has open."""

from cli.web.change_notifier import Pulse
from cli.web.database import Keyring, Link, Role, place_of
from cli.web.expiring_store import Memory
from cli.web.folder_watcher import Follower
from cli.web.player.approval_queue import Desk
from cli.web.recording.idempotency import Receipted
from projections.campaign import Campaign

_FRAGMENTS_KEPT = 200


class Game:
    """Its `place` holds its first entry's hash, so a later campaign in the same file inherits none of its links."""

    def __init__(self, campaign: Campaign, keyring: Keyring) -> None:
        self.campaign, self.keyring, self.pulse = Receipted(campaign, keyring), keyring, Pulse(campaign)
        self.place = f"{place_of(campaign.path)}#{campaign.seen(known_at=1).head_hash()}"
        self.fragments: Memory[str] = Memory(_FRAGMENTS_KEPT)
        self.follower = Follower(self.campaign, self.pulse)
        self.desk = Desk(self.campaign, keyring, self.place, self.pulse)

    def link(self, role: Role) -> Link:
        return self.keyring.link(self.place, role)
