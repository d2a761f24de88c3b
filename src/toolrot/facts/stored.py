"""`Facts` as JSON values, and back."""

from collections.abc import Mapping
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from toolrot.facts.evidence import Evidence
from toolrot.facts.facts import Facts
from toolrot.facts.names import Names
from toolrot.facts.project import ProjectFacts
from toolrot.model import Skip


def to_json(facts: Facts) -> Any:
    return {field: plain(getattr(facts, field)) for field in ("evidence", "skipped", "names", "project")}


def from_json(stored: Any) -> Facts:
    found = [*typed(stored["evidence"], tuple[Evidence, ...]), *typed(stored["skipped"], tuple[Skip, ...])]
    return Facts(found, typed(stored["names"], Names), typed(stored["project"], ProjectFacts))


def plain(value: Any) -> Any:
    """A record as JSON values. Fields that have their default are left out."""
    if hasattr(value, "_asdict"):
        fields = value._asdict().items()
        return {name: plain(item) for name, item in fields if (name, item) not in value._field_defaults.items()}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def typed(value: Any, kind: Any) -> Any:
    """The inverse of `plain`, for a value that is annotated as `kind`."""
    origin, arguments = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin in (Union, UnionType):  # Only `X | None` occurs.
        return typed(value, arguments[0])
    if origin in (tuple, frozenset):
        return origin(typed(item, arguments[0]) for item in value)
    if origin is Mapping:
        return {key: typed(item, arguments[1]) for key, item in value.items()}
    if hasattr(kind, "_fields"):
        kinds = _field_kinds(kind)
        return kind(**{name: typed(item, kinds[name]) for name, item in value.items()})
    return value


@cache
def _field_kinds(record: Any) -> dict[str, Any]:
    return get_type_hints(record)
