"""The JSON Schema of a line of a JSONL export, made from the types themselves."""

import msgspec
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from ledger.archive import Line
from ledger.events import EVENT_TYPES


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False


def entry_schema():
    models = [(kind, "validation") for kind in EVENT_TYPES.values()]
    references, events = models_json_schema(models, schema_generator=_WithoutTitles)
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
