"""A suggestion of what to record next."""

from typing import Literal

from msgspec import Struct

from projections import requests


class FollowUp(Struct):
    """A suggested request: the GM may well mean it, but it is never assumed.

    `entry` is the one that it follows from, and `about` tells it from others of its code that do.
    """

    code: Literal[
        "everyone_fought",
        "quick_rest",
        "was_wild",
        "hours_passed",
        "only_slept",
        "push_covered",
        "resisted",
        "concentration_failed",
        "only_spent",
        "healed_nobody",
        "rest_roll",
        "rest_amount",
        "rest_recovery",
    ]
    entry: int
    request: requests.Request
    about: str = ""
