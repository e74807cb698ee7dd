"""What a surface needs in order to put a campaign's numbers into words."""

from typing import TYPE_CHECKING

from msgspec import Struct

from projections.engine.rules.model import RuleSet

if TYPE_CHECKING:
    from ledger.calendars.calendar import Calendar

SUFFIX = ".campaign"


class CampaignInfo(Struct, frozen=True):
    """The names, rules, calendar and time that are needed to put an answer into words.

    `names` gives today's name for each key under which entries store a character.
    `members` has the keys of all but the companions, each with the minute at which they left or died, or None.
    `began` is the campaign's first minute.
    """

    campaign: str
    names: dict[str, str]
    rules: RuleSet
    calendar: "Calendar | None"
    now: int
    members: dict[str, int | None] = {}
    began: int = 0

    def name(self, key: str) -> str:
        return self.names.get(key, key)

    def party_from(self, minute: int) -> set[str]:
        """Everyone who is in the party at that minute or after it, companions aside."""
        return {key for key, gone in self.members.items() if gone is None or gone >= minute}
