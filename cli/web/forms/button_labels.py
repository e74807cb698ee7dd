"""A command in words, for the face of a button. The words are those of its declaration."""

from collections.abc import Iterator, Mapping
from typing import Any

from cli.language import _
from cli.lines import Command
from cli.parsing.invocation import Help, Record
from cli.presentation.words import units
from cli.presentation.words.entries import reason_text
from cli.presentation.words.units import capitalized
from projections.campaign_info import CampaignInfo
from projections.command_fields import DeclaredCommand, Field, fields_of
from projections.command_syntax.line_writer import spelled
from projections.engine.name_lookup import PARTY
from projections.engine.rules.loading import BUNDLED
from projections.engine.rules.model import RuleSet
from projections.requests import Rest

_UNSAID = ("by", "yes", "as_json", "account")


def in_words(command: Command, info: CampaignInfo | None = None) -> str:
    """The command as a label, such as "Short rest: Mira". `info` gives dates by the campaign's calendar."""
    if isinstance(command, Help):
        return f"{_('Help')}: {_(command.topic.about.title)}" if command.topic else _("Help")
    if isinstance(command, Record):
        return f"{_('Preview')}: {_within_sentence(in_words(command.request, info))}"
    title, inner = _(command.about.title), ""
    arguments: list[str] = []
    details: list[str] = []
    for name, field in fields_of(type(command)).items():
        value = getattr(command, name)
        # An empty list says "none of them". Any other empty field is not given.
        if value in (None, field.default) or (value == () and field.kind != "list") or name in _UNSAID:
            continue
        if isinstance(value, DeclaredCommand):
            inner = f" → {_within_sentence(in_words(value, info))}"
        elif type(command) is Rest and name == "kind":
            title = capitalized(units.rest_name(value))
        elif name not in command.about.arguments:
            label = _within_sentence(_(field.label))
            details.append(label if value is True else f"{label}: {_value_text(field, value, info)}")
        elif (text := _value_text(field, value, info)).startswith("#") and not arguments:
            title += f" {text}"
        else:
            arguments.append(text)
    return units.with_details(f"{title}: {', '.join(arguments)}" if arguments else title, details) + inner


def rules_called(rules: RuleSet) -> str:
    """A short name for the rules. A table's own set goes by its name, since it may have kept the title of its base."""
    return _(rules.title).partition(":")[0] if rules.title and rules.name in BUNDLED else rules.name


def name_of(field: Field, value: str, info: CampaignInfo | None = None) -> str:
    """What people call one of the values that a field takes."""
    match field.among:
        case "rests":
            return units.rest_name(value)
        case "types":
            return units.damage_name(value)
        case "abilities":
            return units.ability_name(value)
        case "effects" | "running" | "spells":
            return units.effect_name(value, info)
        case "classes":
            return units.class_name(value)
    if label := next((each.label for each in field.choices if each.value == value), ""):
        return _(label)
    if field.kind == "values" or field.among == "values":
        return units.value_name(value) if value in units.VALUE_LABELS else units.ability_name(value)
    return _("the party") if value == PARTY and field.kind == "characters" else value


def _within_sentence(text: str) -> str:
    """The text with a small first letter. An abbreviation keeps its capitals."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


def _value_text(field: Field, value: Any, info: CampaignInfo | None) -> str:
    return ", ".join(_items(field, value, info)) or _("none")


def _items(field: Field, value: Any, info: CampaignInfo | None) -> Iterator[str]:
    is_entry = field.kind == "entry" or field.name in ("entries", "claim")
    match field.kind, value:
        case _, bool():
            yield _("yes") if value else _("no")
        case "duration" | "watches", int():
            yield units.duration(value)
        case "time", int() if info:
            yield units.moment(value, info)
        case "pools", Mapping():
            yield " + ".join(f"{count}{units.die(faces)}" for faces, count in value.items())
        case _, Mapping():
            yield from (f"{name_of(field, key)} {_value_text(field, each, info)}" for key, each in value.items())
        case _, range():
            yield f"#{value[0]}–#{value[-1]}" if len(value) > 1 else f"#{value[0]}"
        case _, int() | str() if is_entry and str(value).isdecimal():
            yield f"#{value}"
        case _, tuple() | list():
            for each in value:
                if field.name == "dice" and isinstance(each, tuple):
                    yield f"{each[1] or name_of(field, 'wound')} ({units.die(each[0])})"
                else:
                    yield from _items(field, each, info)
        case _, str() if field.name == "force":
            yield reason_text(value)
        case _, str():
            yield name_of(field, value, info)
        case _, float():
            yield str(units.number(value))
        case _:
            yield from spelled(field, value)
