"""Copies between a dataclass and a ROS message whose fields have the same names."""

from dataclasses import fields
from typing import Any

CASTS = {"boolean": bool, "int16": int, "int32": int, "int64": int, "double": float}


def to_message(kind: Any, value: Any, **converted: Any) -> Any:
    """The fields that are not `converted` are copied from `value`, if it has them.

    Numbers are cast, since ROS aborts the process on a NumPy integer.
    """
    copied = {
        name: CASTS[type_](getattr(value, name)) if type_ in CASTS else getattr(value, name)
        for name, type_ in kind.get_fields_and_field_types().items()
        if name not in converted and hasattr(value, name)
    }
    return kind(**copied, **converted)


def from_message(kind: Any, message: Any, **converted: Any) -> Any:
    """The fields that are not `converted` are copied from `message`."""
    names = (field.name for field in fields(kind) if field.name not in converted)
    return kind(**{name: getattr(message, name) for name in names}, **converted)
