"""The JSON Schema of a line of a JSONL export, made from the types themselves."""

import inspect

import msgspec
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

import ledger.events
from ledger.events import EVENT_TYPES
from ledger.jsonl_archive import Line


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False


def entry_schema():
    models = [(kind, "validation", TypeAdapter(kind)) for kind in EVENT_TYPES.values()]
    references, events = TypeAdapter.json_schemas(models, schema_generator=_WithoutTitles)
    for name, definition in events["$defs"].items():
        kind = getattr(ledger.events, name)
        definition["description"] = inspect.cleandoc(kind.__doc__)
        for field in msgspec.structs.fields(kind):
            if not field.required:
                default = {} if field.default is msgspec.NODEFAULT else field.default
                definition["properties"][field.name]["default"] = list(default) if default == () else default
    definitions = msgspec.json.schema(Line)["$defs"]
    line = definitions.pop("Line")
    line["properties"]["type"] = {"enum": list(EVENT_TYPES)}
    line["allOf"] = [
        {
            "if": {"properties": {"type": {"const": topic}}},
            "then": {"properties": {"event": references[kind, "validation"]}},
        }
        for topic, kind in EVENT_TYPES.items()
    ]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **line, "$defs": definitions | events["$defs"]}
