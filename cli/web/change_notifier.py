"""Tells open pages whether the campaign has changed."""

import hmac
import secrets
import time
from threading import Lock

from projections.campaign import Campaign

# However many pages are asking, the file is looked at no more often than this.
FRESH_SECONDS = 0.2


class ChangeNotifier:
    """Keeps the version that open pages poll. It changes whenever they should redraw."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._salt = secrets.token_bytes(16)
        self._lock = Lock()
        self._version, self._good_until = "", 0.0

    def version_of(self, head_hash: str) -> str:
        """The version for this state of the ledger.

        Salted, because the hash itself would let a player test guesses at a short secret.
        """
        return hmac.digest(self._salt, head_hash.encode(), "sha256")[:8].hex()

    def notify(self) -> None:
        """Makes open pages redraw, after a change that the ledger does not hold."""
        with self._lock:
            self._salt, self._good_until = secrets.token_bytes(16), 0.0

    def version(self) -> str:
        with self._lock:
            if time.monotonic() >= self._good_until:
                self._version = self.version_of(self._campaign.head_hash())
                self._good_until = time.monotonic() + FRESH_SECONDS
            return self._version
