"""Which values of a rule set each ruling explains."""

# Any other ruling is named after its one value, as `long.hp` is, or explains none.
_KEYS = {
    "absorbed-hit": ("absorbed_hit_fails_save",),
    "revival": ("revival_relief",),
    "drains": ("rests.long.ends_drains",),
    "sleep-saves": ("sleep.first_save_minutes", "sleep.saves"),
    "dice-order": ("rests.medium.spare_dice", "rests.long.spare_dice", "rests.extended.spare_dice"),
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
