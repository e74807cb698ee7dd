"""A place in words, with who keeps watch there and who sleeps in armour."""

from collections.abc import Iterable, Iterator, Mapping

from cli.language import _
from cli.presentation.words.units import (
    duration,
    names,
    with_details,
)
from projections.campaign_info import CampaignInfo


def place_text(
    name: str, safe: bool, board: bool, watch: Mapping[str, int], in_armor: Iterable[str], info: CampaignInfo
) -> str:
    text = _("in a safe place") if safe else _("in the wild")
    details = [_("with board") if board else "", *watch_and_armor_texts(watch, in_armor, info)]
    return with_details(f"{text}: {name}" if name else text, details)


def watch_and_armor_texts(watch: Mapping[str, int], in_armor: Iterable[str], info: CampaignInfo) -> Iterator[str]:
    if watch:
        watches = ", ".join(f"{info.name(key)} {duration(minutes)}" for key, minutes in watch.items())
        yield _("watch: {watches}").format(watches=watches)
    if in_armor:
        text = _("in heavy armour: {names}") if info.rules.armor_means_heavy else _("in armour: {names}")
        yield text.format(names=names(in_armor, info))
