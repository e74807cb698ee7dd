"""Which values of a rule set each ruling explains."""

# Any other ruling is named after its value, as `long.hp` is, or explains none.
_GENERAL = {
    "lasting-drains": ("rests.long.ends_drains",),
    "watch": ("sleep.watch_trance_minutes",),
    "sleep-in": ("sleep.sleep_in_minutes",),
    "restful-sleep": ("sleep.restful_minutes", "sleep.restful_trance_minutes"),
}


def keys_behind(ruling: str) -> tuple[str, ...]:
    """The dotted keys that a house rule sets to play it otherwise."""
    return _GENERAL.get(ruling) or ((f"rests.{ruling}",) if "." in ruling else ())
