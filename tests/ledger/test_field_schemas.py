import msgspec
import pytest
from pydantic import TypeAdapter

from ledger import events
from ledger.event_base import Model
from ledger.field_schemas import field_schema

MODELS = [each for each in vars(events).values() if isinstance(each, type) and issubclass(each, Model)]


def comparable(schema):
    """Without pydantic's remarks, and the functions and references that are made anew each time."""
    if isinstance(schema, dict):
        return {key: comparable(value) for key, value in schema.items() if key not in ("metadata", "function", "ref")}
    return [comparable(each) for each in schema] if isinstance(schema, list) else schema


def test_every_field_has_the_schema_that_pydantic_would_give_it():
    types = {field.type for model in MODELS for field in msgspec.structs.fields(model)}
    assert len(types) > 40
    for each in types:
        assert comparable(field_schema(each)) == comparable(TypeAdapter(each).core_schema), each


def test_a_type_that_it_does_not_know_is_named():
    with pytest.raises(NotImplementedError, match="set"):
        field_schema(set[int])
