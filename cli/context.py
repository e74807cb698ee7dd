"""The GM's table: which campaign the commands are about, and how to spell a command for it."""

import os
import shlex
from functools import cached_property
from pathlib import Path

from ledger.errors import BadInput, StorageError
from ledger.store.file import FileStore
from projections.campaign import SUFFIX, Campaign

DEMO_FILE = f"demo{SUFFIX}"


class Context:
    """`named` is what -c gave. `prefix` is what comes before a command that the GM is told to type."""

    def __init__(self, named: Campaign | None = None, prefix: str = "restledger ") -> None:
        self.named = named
        self.prefix = prefix
        self.typed = ""

    def choose(self, place: str) -> None:
        self.named = Campaign(place)
        self.prefix = f"restledger -c {shlex.quote(str(self.named))} "

    @property
    def chosen(self) -> Campaign | None:
        return self.named or self._from_environment

    @cached_property
    def _from_environment(self) -> Campaign | None:
        return Campaign(place) if (place := os.environ.get("RESTLEDGER_CAMPAIGN")) else None

    @property
    def campaign(self) -> Campaign:
        campaign = self.campaign_if_any()
        if campaign is None:
            raise StorageError(
                "no_campaign_here",
                "There is no campaign in this folder. Start one, or name one with -c PATH.",
                remedies=["new NAME --rules zhmykh", "demo"],
            )
        return campaign

    def campaign_if_any(self) -> Campaign | None:
        if self.chosen:
            return self.chosen
        # Hidden files are no campaigns: macOS leaves a ._ twin of every file on a memory stick.
        found = sorted(path.name for path in Path().glob(f"*{SUFFIX}") if not path.name.startswith("."))
        real = [name for name in found if name != DEMO_FILE] or found
        if len(real) > 1:
            raise BadInput(
                "several_campaigns",
                "This folder holds several campaigns: {names}. Name one with -c PATH, or set RESTLEDGER_CAMPAIGN.",
                names=", ".join(real),
            )
        return Campaign(FileStore(Path(real[0]))) if real else None

    def new_campaign(self, name: str) -> Campaign:
        """Where a campaign of this name is to be created."""
        name = name.strip().removesuffix(SUFFIX)
        if self.chosen:
            there = Campaign(self.chosen.store.called(Path(name).name))
            if self.named or not isinstance(there.store, FileStore) or not there.exists():
                return there
        return Campaign(FileStore(Path(name + SUFFIX)))
