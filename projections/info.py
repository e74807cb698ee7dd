"""What a surface needs in order to put a campaign's numbers into words."""

from typing import TYPE_CHECKING

from msgspec import Struct

from projections.engine.rules.model import RuleSet

if TYPE_CHECKING:
    from ledger.calendars.calendar import Calendar


class CampaignInfo(Struct, frozen=True):
    """`names` gives today's name for each key under which entries store a character."""

    campaign: str
    names: dict[str, str]
    rules: RuleSet
    calendar: "Calendar | None"
    now: int

    def name(self, key: str) -> str:
        return self.names.get(key, key)
