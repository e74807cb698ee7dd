"""Which values of a rule set each ruling explains."""

# Any other ruling is named after its one value, as `long.hp` is, or explains none.
_KEYS = {
    "lasting-drains": ("rests.long.ends_drains",),
    "watch": ("sleep.watch_trance_minutes",),
    "sleep-in": ("sleep.sleep_in_minutes",),
    "restful-sleep": ("sleep.restful_minutes", "sleep.restful_trance_minutes"),
    "breather.follows_strain": ("rests.breather.follows_strain", "rests.breather.needs_hp"),
    "extended.each_day": (
        "rests.extended.breaking_strain_minutes",
        "rests.extended.needs_safety",
        "rests.extended.each_day",
    ),
}


def keys_behind(ruling: str) -> tuple[str, ...]:
    """The dotted keys that a house rule sets to play it otherwise."""
    return _KEYS.get(ruling) or ((f"rests.{ruling}",) if "." in ruling else ())
