"""What a way out of a refusal is called."""

from typing import NamedTuple

from cli.language import N_, _
from cli.lines import Command

_LABELS = {
    "when_ready": N_("To wait until it is allowed:"),
    "longer": N_("To rest for long enough:"),
    "short_instead": N_("For a short rest instead:"),
    "force": N_("To allow it anyway (fill in REASON):"),
    "fewer": N_("For as many as are allowed:"),
    "go_without": N_("To go without:"),
    "share_out": N_("To share out what there is:"),
    "free": N_("If it is not from their stock:"),
    "board": N_("If it is an inn that feeds them, first:"),
    "everyone_fought": N_("If everyone fought:"),
    "quick_rest": N_("The first in 24 hours may be a quick one:"),
    "was_wild": N_("If they were in the wild:"),
    "hours_passed": N_("If the hours passed, but nobody rested:"),
    "only_slept": N_("If they slept, but it did not count as a rest:"),
    "push_covered": N_("If they happened after it:"),
    "resisted": N_("If it was of this type:"),
    "concentration_failed": N_("If the save fails:"),
    "healed_nobody": N_("That spent the points, and healed nobody. If they healed themselves:"),
    "only_spent": N_("That only spent the use. To put its effect on as well:"),
    "rest_roll": N_("To add this to their hit dice:"),
    "rest_amount": N_("To give them this (fill in the real amount):"),
    "rest_recovery": N_("To recover these:"),
    "other_slot": N_("With another slot:"),
    "without_slot": N_("If it takes no slot:"),
    "restock": N_("If they have more:"),
    "first": N_("First:"),
    "first_some": N_("First (fill in the real amount):"),
    "by_hand": N_("To set it by hand:"),
    "instead": N_("Try:"),
    "help": N_("Help:"),
    "example": N_("For example:"),
}
_TO_BE_FILLED_IN = ("example", "force", "first_some", "rest_amount")


class Remedy(NamedTuple):
    """Something to do instead, or first."""

    code: str
    command: Command

    @property
    def label(self) -> str:
        return _(_LABELS[self.code])

    @property
    def is_to_be_filled_in(self) -> bool:
        """Whether it holds a made-up value for the GM to replace. A surface must not record such a one as it is."""
        return self.code in _TO_BE_FILLED_IN
