"""The context of a command: which campaign it is about, and how to spell another command for that campaign."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cli.lines import shell_quoted
from ledger.errors import BadInput, StorageError
from projections.campaign import Campaign
from projections.campaign_info import SUFFIX

if TYPE_CHECKING:
    from projections.outcome import Outcome

DEMO_FILE = f"demo{SUFFIX}"
PROGRAM = "restledger "


def campaign_files(folder: Path) -> list[Path]:
    """The campaigns in a folder, without hidden files: macOS leaves a ._ twin of every file on a memory stick."""
    return sorted(path for path in folder.glob(f"*{SUFFIX}") if not path.name.startswith("."))


class Context:
    """Finds the campaign that a command is about.

    `named` is what -c gave. `prefix` is what comes before a command that the GM is told to type. `outcome` is that of
    the request which was last reported.
    """

    def __init__(self, named: Campaign | None = None, prefix: str = PROGRAM) -> None:
        self.named = named
        self.prefix = prefix
        self.outcome: Outcome | None = None

    def choose(self, campaign: Campaign) -> None:
        self.named = campaign
        self.prefix = f"{PROGRAM}-c {shell_quoted(str(campaign))} "

    def go_on_with(self, campaign: Campaign) -> None:
        """Chooses a campaign that has just been made, so that the commands suggested for it cannot land in another."""
        with suppress(BadInput):
            found = self.campaign_if_any()
            if not self.prefix or (found and str(found) == str(campaign)):
                return
        self.choose(campaign)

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
                "no_campaign_here", "There is no campaign in this folder. Start one, or name one with -c PATH."
            )
        return campaign

    def campaign_if_any(self, besides: Path | None = None) -> Campaign | None:
        """The chosen campaign, or the only one in this folder. `besides` is a copy there that is being imported."""
        if self.chosen:
            return self.chosen
        found = [path.name for path in campaign_files(Path())]
        found = [name for name in found if not besides or Path(name).resolve() != besides.resolve()] or found
        real = [name for name in found if name != DEMO_FILE] or found
        if len(real) > 1:
            raise BadInput(
                "several_campaigns",
                "This folder has several campaigns: {names}. Name one with -c PATH, or set RESTLEDGER_CAMPAIGN.",
                names=", ".join(real),
            )
        return Campaign.in_file(real[0]) if real else None

    def new_campaign(self, name: str) -> Campaign:
        """Where a campaign of this name is to be created."""
        name = name.strip().removesuffix(SUFFIX)
        if self.chosen:
            there = self.chosen.called(Path(name).name)
            if self.named or there.is_shared or not there.exists():
                return there
        return Campaign.in_file(name + SUFFIX)
