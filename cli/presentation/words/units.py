"""Times, durations, quantities and names of things."""

from collections.abc import Collection, Hashable, Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, TypeVar

from cli.language import N_, _, language
from ledger.clock import DAY, HOUR, clock_text
from projections.campaign_info import CampaignInfo
from projections.engine.resource_names import PACT, SLOTS
from projections.values import EXPLAINED, VALUES

if TYPE_CHECKING:
    from ledger.events import Event

# Fewer names than this are as quick to read as any word for them all.
SEVERAL = 3
_MOST_DCS_LISTED = 8
Said = TypeVar("Said", bound=Hashable)

Case = Literal["genitive", "dative"]

printed_effect_names = ContextVar("printed_effect_names", default=False)
"""Whether effects go by their names in the book, for a reader who never types them, or by those that are typed."""

_RUSSIAN_DAY = {"genitive": "дня", "dative": "дню"}
_RESTS = {
    "breather": N_("breather"),
    "short": N_("short rest"),
    "medium": N_("medium rest"),
    "long": N_("long rest"),
    "full": N_("full rest"),
    "extended": N_("extended rest"),
}
# The values that `why` can explain for anyone, with their labels.
VALUE_NAMES = {value.why_name: value.label for value in EXPLAINED if value.name not in ("form_hp", "concentrating")}
VALUE_LABELS = {name: value.label for value in VALUES for name in (value.name, value.step_name, value.why_name)}
SUPPLY_NAMES = {"food": N_("rations"), "water": N_("pints of water"), "kits": N_("healer's kit uses")}
LIFE_NAMES = {"up": N_("up"), "dying": N_("dying"), "stable": N_("stable"), "dead": N_("dead")}
CAUSE_NAMES = {
    "sleep": N_("lack of sleep"),
    "thirst": N_("thirst"),
    "hunger": N_("hunger"),
    "march": N_("a forced march"),
    "cold": N_("extreme cold"),
    "heat": N_("extreme heat"),
    "unknown": N_("an unknown cause"),
}
AFFLICTION_NAMES = {
    "exhaustion": N_("exhaustion"),
    "wound": N_("wound"),
    "drain": N_("drain"),
    "injury": N_("injury"),
    "disease": N_("disease"),
    "poison": N_("poison"),
    "no-healing": N_("no healing"),
}
_DAMAGE_TYPES = {
    N_("acid"),
    N_("bludgeoning"),
    N_("cold"),
    N_("fire"),
    N_("force"),
    N_("lightning"),
    N_("necrotic"),
    N_("piercing"),
    N_("poison"),
    N_("psychic"),
    N_("radiant"),
    N_("slashing"),
    N_("thunder"),
}


def date(minute: int, info: CampaignInfo, case: Case | None = None) -> str:
    """The day of a game minute. `case` is the one that a Russian preposition before it asks for."""
    day = minute // DAY + 1
    if info.calendar:
        return info.calendar.date_text(day, language.get())
    if case and language.get() == "ru":
        return f"{_RUSSIAN_DAY[case]} {day}"
    return _("day {day}").format(day=day)


def moment(minute: int, info: CampaignInfo, case: Case | None = None) -> str:
    return f"{date(minute, info, case)} {clock_text(minute)}"


def period(start: int, end: int, info: CampaignInfo) -> str:
    if end == start:
        return moment(start, info)
    if end // DAY == start // DAY:
        return f"{moment(start, info)}-{clock_text(end)}"
    return f"{moment(start, info)} - {moment(end, info)}"


def entry_period(event: "Event", info: CampaignInfo) -> str:
    return "~" * event.estimated + period(event.at, event.end, info)


def secret_mark(is_secret: bool) -> str:
    return f" {_('[secret]')}" if is_secret else ""


def entry_clock(event: "Event") -> str:
    """An entry's time of day. `~` marks a time that an import has estimated."""
    return "~" * event.estimated + clock_text(event.at)


def duration(minutes: int) -> str:
    """A length of time. In hours for up to four days, since that is how the rules count time awake."""
    days = minutes // DAY if minutes > 4 * DAY else 0
    hours, rest = divmod(minutes - days * DAY, HOUR)
    parts = ((days, _("{count}d")), (hours, _("{count}h")), (rest, _("{count}m")))
    return " ".join(text.format(count=count) for count, text in parts if count) or _("{count}h").format(count=0)


def number(amount: float) -> int | float:
    return int(amount) if amount % 1 == 0 else round(amount, 3)


def die(faces: int) -> str:
    return _("d{faces}").format(faces=faces)


def rest_name(kind: str) -> str:
    return _(_RESTS[kind]) if kind in _RESTS else _("{kind} rest").format(kind=kind)


def value_name(value: str, name: str = "") -> str:
    """The label of a value, by any of its names. `name` is that of the ability, for the value `uses`."""
    return ability_name(name) if value == "uses" else _(VALUE_LABELS[value])


def amount_text(amount: object) -> str:
    """A value in words, for one that has no wording of its own."""
    if isinstance(amount, bool):
        return _("yes") if amount else _("no")
    if isinstance(amount, int | float):
        return str(number(amount))
    if not amount:
        return _("none")
    if isinstance(amount, dict):
        return ", ".join(f"{name} {amount_text(item)}" for name, item in amount.items())
    return ", ".join(map(amount_text, amount)) if isinstance(amount, list | tuple) else str(amount)


def ability_name(name: str) -> str:
    if name in SLOTS:
        return _("level {level} slots").format(level=SLOTS.index(name) + 1)
    if name == PACT:
        return _("pact slots")
    if language.get() == "en":
        return name
    from projections.engine.classes import resource_names

    return resource_names().get(name, name)


def effect_name(name: str, info: CampaignInfo | None = None) -> str:
    """An effect's name in the user's language. Without `info`, a house rule's effect keeps its English name."""
    is_english = language.get() == "en"
    if is_english and not printed_effect_names.get():
        return name
    from projections.engine.effect_catalogue import english_name, russian_name

    return (english_name if is_english else russian_name)(name, info.rules if info else None)


def class_name(name: str) -> str:
    if language.get() == "en":
        return name
    from projections.engine.classes import class_names, russian_name

    return russian_name(name) if class_names().get(name) == name else name


def lasting_text(until: int | None, rest: str | None, info: CampaignInfo) -> str:
    """When an effect ends; empty for one that has no end."""
    if until is not None:
        return _("until {time}").format(time=moment(until, info, "genitive"))
    return {"short": _("until a short rest"), "long": _("until a long rest")}.get(rest or "", "")


def slots_text(counts: Iterable[int]) -> str:
    return "/".join(map(str, counts)) or "-"


def damage_name(kind: str) -> str:
    if kind == "all":
        return _("all damage")
    return _(kind) if kind in _DAMAGE_TYPES else kind


def one_of(words: Iterable[str]) -> str:
    *others, last = words
    return _("{others} or {last}").format(others=", ".join(others), last=last) if others else last


def names(keys: Iterable[str], info: CampaignInfo) -> str:
    return ", ".join(map(info.name, keys))


def party_or_names(keys: Collection[str], minute: int, info: CampaignInfo) -> str:
    """The word for the party if they are all of it at that minute, with or without its companions."""
    party = info.party_from(minute) if len(keys) >= SEVERAL else set()
    return _("the party") if len(party) >= SEVERAL and party.issubset(keys) else names(keys, info)


def keys_by_text(said: Iterable[tuple[str, Said]]) -> dict[Said, list[str]]:
    """Groups character keys by what is said of them."""
    groups: dict[Said, list[str]] = {}
    for key, text in said:
        groups.setdefault(text, []).append(key)
    return groups


def dc_list(dcs: list[int]) -> str:
    return ", ".join(map(str, dcs[:_MOST_DCS_LISTED])) + ", ..." * (len(dcs) > _MOST_DCS_LISTED)


def entry_list(numbers: Iterable[int]) -> str:
    return ", ".join(f"#{entry}" for entry in numbers)


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_details(text: str, details: Iterable[str]) -> str:
    listed = "; ".join(filter(None, details))
    return f"{text} ({listed})" if listed else text
