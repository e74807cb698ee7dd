"""The request: what the GM asked for."""

from typing import Any

from ledger.events import Event
from projections.campaign_info import CampaignInfo
from projections.requests.common_fields import SharedFields
from projections.requests.event_builder import EventBuilder


class Request(SharedFields, kw_only=True):
    """A recording command, with names, times and dice as typed or as values. Recording turns it into an event."""

    def event(self, draft: EventBuilder) -> Event:
        raise NotImplementedError

    @property
    def told(self) -> "Request":
        """The request that says what happened: itself, or the one inside an amendment."""
        return self

    @property
    def shared_fields(self) -> dict[str, Any]:
        """Its place, note and the like, for another request that is to be recorded in its stead."""
        return {name: getattr(self, name) for name in SharedFields.__struct_fields__}

    def spelled_out(self, draft: EventBuilder) -> "Request":
        """The same request, with whatever it leaves to the ledger filled in."""
        return self

    @classmethod
    def retyped(cls, fact: Any, info: CampaignInfo) -> dict[str, Any]:
        """The fields that give this fact again, of those that the fact does not hold under their own names."""
        return {}
