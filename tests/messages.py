"""Keeps cli/locale in step with the code: python -m tests.messages

It adds new messages to the Russian catalogue, drops those no longer used, and compiles it.
"""

import ast
import tomllib
from io import BytesIO
from pathlib import Path

import jinja2
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from jinja2.ext import extract_from_ast

from cli.parsing.command_lookup import every_command
from cli.parsing.invocation import ProgramOptions, RecordOptions
from projections.command_fields import TOPICS, fields_of
from projections.command_syntax.options import HELP

ROOT = Path(__file__).parent.parent
PO = ROOT / "cli" / "locale" / "ru" / "LC_MESSAGES" / "restledger.po"
MO = PO.with_suffix(".mo")

_ERRORS = {"BadInput", "Refused", "StorageError"}


def _in_python(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Call(ast.Name("_" | "N_" | "Message" | "translated"), [ast.Constant(str(text))]):
                yield text
            case ast.Call(ast.Name("ngettext" | "Nn_"), [ast.Constant(one), ast.Constant(many), *_]):
                yield one, many
            case ast.Call(ast.Name(name), [_, ast.Constant(str(text))]) if name in _ERRORS:
                yield text
            case ast.Call(ast.Attribute(attr="__init__"), [ast.Constant(), ast.Constant(str(text))]):
                yield text
            case ast.Call(ast.Name(name), [_, template]) if name in _ERRORS:
                raise AssertionError(f"{path}:{template.lineno}: an error's template must be a literal")


def _in_template(path):
    tree = jinja2.Environment().parse(path.read_text(encoding="utf-8"))
    for _line, function, texts in extract_from_ast(tree):
        if texts:
            yield texts[:2] if function == "ngettext" else texts


def _in_rules(table):
    for key, value in table.items():
        if key in ("about", "title") and isinstance(value, str):
            yield value
        elif key in ("rulings", "exhaustion_effects"):
            yield from filter(None, value.values() if isinstance(value, dict) else value)
        elif isinstance(value, dict):
            yield from _in_rules(value)


def _in_declarations():
    yield from TOPICS
    for kind in [*every_command().values(), ProgramOptions, RecordOptions]:
        yield from (kind.about.title if kind is not ProgramOptions else "", kind.about.summary, kind.about.details)
        for field in [*fields_of(kind).values(), HELP]:
            yield from (field.label, field.hint, *(choice.label for choice in field.choices))


def messages():
    """Each is a text, or a (singular, plural) pair."""
    found = list(filter(None, _in_declarations()))
    for path in sorted(path for package in ("cli", "ledger", "projections") for path in (ROOT / package).rglob("*")):
        if path.suffix == ".py":
            found += _in_python(path)
        elif path.suffix == ".html":
            found += _in_template(path)
        elif path.suffix == ".toml":
            found += _in_rules(tomllib.loads(path.read_text(encoding="utf-8")))
    return list(dict.fromkeys(found))


def catalogue():
    with PO.open("rb") as file:
        return read_po(file)


def compiled(translations):
    content = BytesIO()
    write_mo(content, translations)
    return content.getvalue()


def update(translation_of):
    fresh = Catalog("ru", project="restledger", version="", fuzzy=False, header_comment="# Russian for restledger.")
    fresh.mime_headers = [("POT-Creation-Date", "2027-01-01 00:00+0000"), ("PO-Revision-Date", "2027-01-01 00:00+0000")]
    fresh.last_translator = fresh.language_team = fresh.msgid_bugs_address = "restledger"
    for message in messages():
        fresh.add(message, translation_of(message)).flags.clear()
    with PO.open("wb") as file:
        write_po(file, fresh, width=120)
    MO.write_bytes(compiled(catalogue()))


if __name__ == "__main__":
    known = {message.id: message.string for message in catalogue()}
    update(known.get)
