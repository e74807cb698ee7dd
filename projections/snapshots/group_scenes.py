"""The scenes and fights of a split party, where each group has its own."""

from ledger import events, game_order, limits
from ledger.game_order import CLOSING
from ledger.timeline import Fact
from projections.episodes import SCENE_BREAKS, Episode
from projections.snapshots.split_party_scenes import Splits


def by_group(facts: list[Fact], splits: Splits) -> list[list[Fact]]:
    """The facts of the opening scene, and then each group's others up to each of its spans."""
    separations = [splits.separation_at(event.position) for _, event in facts]
    if not any(separations):
        return [facts]
    in_scene = isinstance(facts[0][1], events.Scene)
    runs: list[list[Fact]] = [[]]
    # Each group that is not in the scene, with its current run.
    apart: dict[str, list[Fact]] = {}
    for fact, separation in zip(facts, separations, strict=True):
        event = fact[1]
        groups = sorted(separation.groups_in(event)) if separation else [""]
        if isinstance(event, events.Regroup) and apart:
            in_scene, apart = False, {}
        if event.topic in SCENE_BREAKS and fact is not facts[0]:
            apart |= {group: [] for group in groups}
            runs += [apart[group] for group in groups]
        elif in_scene and not apart.keys() >= set(groups):
            runs[0].append(fact)
        else:
            if groups[0] not in apart:
                runs.append(apart.setdefault(groups[0], []))
            apart[groups[0]].append(fact)
    return runs


def set_apart(episode: Episode, own: list[Fact], facts: list[Fact], splits: Splits) -> None:
    """Leaves out of an episode those of the `facts` that are not its group's `own`."""
    filed = {number: splits.filed_at(number, event) for number, event in own}
    if episode.kind == "fight":
        (first, opening), (last, closing) = filed[episode.first], filed[episode.last]
        episode.after = first, game_order.right_before(opening, limits.ENTRIES)
        episode.until = last, closing + CLOSING
    episode.excluded = [number for number, _ in facts if number not in filed]
    if episode.kind == "scene":
        played = [event for _, event in own[1:]] or [own[0][1]]
        episode.start, episode.end = min(each.at for each in played), max(each.end for each in played)
