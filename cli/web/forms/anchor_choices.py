"""The scenes, fights and rests that a form suggests as the place for an entry."""

from cli.presentation.scenes import detailed_title
from cli.presentation.words.units import moment
from projections.reading import Reading

_SCENES_SUGGESTED = 10


def anchor_choices(reading: Reading) -> dict[str, dict[str, str]]:
    """For `before` and `after`: the entry at that end of each of the latest scenes, fights and rests, and its title."""
    episodes, info = reading.latest_scenes(_SCENES_SUGGESTED), reading.info()
    # Rests all have the same few titles, so their times tell them apart.
    titles = [
        detailed_title(each, info) + (f", {moment(each.start, info)}" if each.kind == "rest" else "")
        for each in episodes
    ]
    return {
        "before": {str(each.first): title for each, title in zip(episodes, titles, strict=True)},
        "after": {str(each.last): title for each, title in zip(episodes, titles, strict=True)},
    }
