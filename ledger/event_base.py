"""The base of events: a struct, which is quick to read, and which pydantic checks on its way into the ledger."""

from functools import cache
from typing import TYPE_CHECKING, Any, Self, dataclass_transform

import msgspec

if TYPE_CHECKING:
    from collections.abc import Callable

    from pydantic import GetCoreSchemaHandler
    from pydantic_core import CoreSchema


class Bounds:
    """Constraints as pydantic names them, for an `Annotated` type. Its own `Field` would make readers import it."""

    def __init__(self, **constraints: object) -> None:
        self.constraints = constraints

    def __get_pydantic_core_schema__(self, source: object, handler: "GetCoreSchemaHandler") -> dict[str, object]:
        return {**handler(source), **self.constraints}


class _ModelType(msgspec.StructMeta):
    """Makes every field keyword-only, which a struct does not inherit, and hands other keywords to `declared`."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> "_ModelType":
        for group in [base for base in bases[1:] if issubclass(base, FieldGroup)]:
            bases = tuple(base for base in bases if base is not group)
            # From Python 3.14 a class body no longer holds its annotations, and only a class can be asked for them.
            own = type(name, (), dict(namespace)).__annotations__
            namespace["__annotations__"] = own | group.__annotations__
            namespace |= zip(group.__struct_fields__, group.__struct_defaults__, strict=True)
        made: Any = super().__new__(
            cls,
            name,
            bases,
            namespace,
            kw_only=True,
            frozen=True,
            omit_defaults=True,
            forbid_unknown_fields=True,
            gc=False,
        )
        made.declared(**keywords)
        return made  # type: ignore[no-any-return]


@dataclass_transform(kw_only_default=True)
class Model(msgspec.Struct, metaclass=_ModelType):
    @classmethod
    def declared(cls) -> None:
        """A hook that is called with the keywords of each class statement."""

    @classmethod
    def validated(cls, fields: object) -> Self:
        """Builds one from its fields, converted to their types.

        Raises ValueError, naming the field, for what may not be stored.
        """
        checked: Self = _validator(cls)(fields)
        return checked

    def check(self) -> None:
        """Raises ValueError for fields that do not fit together."""

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: object, _handler: object) -> "CoreSchema":
        return cls.core_schema()

    @classmethod
    def core_schema(cls) -> "CoreSchema":
        """How pydantic validates its fields and builds it."""
        from pydantic_core import core_schema

        from ledger.field_schemas import field_schema

        def made(given: dict[str, Any]) -> Model:
            model = cls(**given)
            model.check()
            return model

        fields = {
            field.name: core_schema.typed_dict_field(field_schema(field.type), required=field.required)
            for field in msgspec.structs.fields(cls)
        }
        schema = core_schema.typed_dict_schema(fields, extra_behavior="forbid")
        return core_schema.no_info_after_validator_function(made, schema, ref=cls.__name__)


class FieldGroup(Model):
    """Fields with defaults, which stand alone and which an event takes by naming the group as its second base.

    A struct cannot inherit fields from two bases, so they are copied: the event is no instance of the group.
    """


@cache
def _validator(kind: type[Model]) -> "Callable[[object], Any]":
    from pydantic_core import SchemaValidator

    return SchemaValidator(kind.core_schema()).validate_python
