"""What recording an entry did, or would have done."""

from collections.abc import Iterable
from typing import cast

from msgspec import Struct

from ledger.corrections import CorrectedEntry
from ledger.errors import Refused
from ledger.events import Correction, Event
from ledger.game_order import Position
from ledger.time_shifts import Shifts
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding, Step
from projections.queries.camps import CampStatus
from projections.queries.correction_impact import CorrectionImpact
from projections.queries.follow_up import FollowUp
from projections.queries.state_diff import Difference
from projections.queries.time_shift_summary import TimeShiftSummary
from projections.requests import Request


class Outcome(Struct):
    """What recording an entry did, or would do.

    `steps` and `findings` are the entry's own. The fields after them are for one that changes the past.
    """

    entry: int
    event: Event
    previous_hash: str
    steps: list[Step] = []
    findings: list[Finding] = []
    recorded: bool = False
    # Whether the players cannot read it: it was marked so, or it names something secret.
    secret: bool = False
    info: CampaignInfo = cast(CampaignInfo, None)
    # For a camp: how its rest stands if nothing disturbs it.
    camp: CampStatus | None = None
    # For a camp: the request that ends it.
    way_out: Request | None = None
    # For a night that failed: the short rest that would count in its place.
    short_instead: Request | None = None
    # For a rest that strain has broken: the later end at which it would count, and the amendment that gives it.
    prolonged: tuple[int, Request] | None = None
    offers: list[FollowUp] = []

    hindsight: bool = False
    now_before: int | None = None
    # The first few entries that a correction names, and every entry that now reads differently.
    corrected: list[CorrectedEntry] = []
    changed: list[tuple[CorrectedEntry, CorrectedEntry]] = []
    # Those that a secret undo had hidden, and that the players see again.
    revealed: list[int] = []
    # How it moves later times, as that is stored, and the other entries that this reaches.
    shifts: Shifts | None = None
    shifted: list[tuple[CorrectedEntry, CorrectedEntry]] = []
    movement: TimeShiftSummary | None = None
    # For a span that was put at a time without moving anything else: the entries that now fall inside it.
    covered: list[tuple[int, Event]] = []
    differences: list[Difference] = []
    aftermath: CorrectionImpact | None = None
    # Findings about other entries that have appeared, and that have gone.
    stopped: list[Finding] = []
    started: list[Finding] = []
    deaths: list[str] = []
    names_shared: list[str] = []
    failed_before: set[str] = set()

    @property
    def places(self) -> list[tuple[Position, int]]:
        """Where facts have come, gone or changed, each with its entry."""
        items = [*(item for pair in self.changed for item in pair), CorrectedEntry(self.entry, self.event)]
        return [(e.position, number) for number, e, undone in items if not undone and not isinstance(e, Correction)]


class Forbidden(Refused):
    """A rule forbids the entry for everyone that it names. `outcome.findings` say which."""

    def __init__(self, request: Request, outcome: Outcome) -> None:
        codes = ", ".join(dict.fromkeys(finding.code for finding in outcome.findings))
        super().__init__("forbidden", "The rules forbid this ({codes}).", codes=codes)
        self.request = request
        self.outcome = outcome


def death_refusal(names: Iterable[str]) -> Refused:
    """The refusal of a change to the past that would leave these characters dead today."""
    return Refused(
        "dies_in_hindsight", "This would leave {names} dead. To go ahead, add {field.yes}.", names=", ".join(names)
    )


class DiesInHindsight(Refused):
    """Someone alive would now be dead. Record it again with `yes=True` to accept that."""

    def __init__(self, request: Request, outcome: Outcome) -> None:
        death = death_refusal(map(outcome.info.name, outcome.deaths))
        super().__init__(death.code, death.template, **death.data)
        self.request = request
        self.outcome = outcome
