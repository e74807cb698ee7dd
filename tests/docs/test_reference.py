import json

from cli.parsing.command_lookup import every_command
from cli.presentation.help import options_shown
from tests.docs.reference import PAGE, SCHEMA, reference
from tests.docs.schema import entry_schema


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: python -m tests.docs.reference"


def test_the_schema_describes_every_field_of_every_event():
    """Not word for word, since each release of pydantic spells a schema a little differently."""

    def fields(schema):
        return {name: set(each["properties"]) for name, each in {"line": schema, **schema["$defs"]}.items()}

    assert fields(json.loads(SCHEMA.read_text(encoding="utf-8"))) == fields(entry_schema())


def test_every_command_and_option_has_help():
    for name, kind in every_command().items():
        assert kind.about.summary, name
        assert [field.name for field in options_shown(kind) if not field.hint] == [], name
