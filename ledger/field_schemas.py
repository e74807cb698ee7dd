"""The schema by which pydantic's core validates a field, made from the field's type.

pydantic makes the same schemas itself, but importing that part of it would slow every command that records.
"""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic_core import core_schema

_PLAIN = {Any: "any", NoneType: "none", bool: "bool", float: "float", int: "int", str: "str"}


def field_schema(annotation: Any) -> Any:
    """The core schema of a type. `Bounds` add their constraints, and a nested model gives its own schema."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        schema = field_schema(arguments[0])
        for mark in arguments[1:]:
            schema |= getattr(mark, "constraints", {})
        return schema
    if origin in (Union, UnionType):
        choices = [field_schema(each) for each in arguments if each is not NoneType]
        either = choices[0] if len(choices) == 1 else core_schema.union_schema(choices)
        return core_schema.nullable_schema(either) if NoneType in arguments else either
    if origin is Literal:
        return core_schema.literal_schema(list(arguments))
    if origin is dict:
        return core_schema.dict_schema(field_schema(arguments[0]), field_schema(arguments[1]))
    if origin is tuple:
        items = [field_schema(each) for each in arguments if each is not ...]
        return core_schema.tuple_schema(items, variadic_item_index=0 if ... in arguments else None)
    if annotation in _PLAIN:
        return {"type": _PLAIN[annotation]}
    if hasattr(annotation, "core_schema"):
        return annotation.core_schema()
    raise NotImplementedError(f"An event's field cannot be of the type {annotation} until field_schema knows it.")
