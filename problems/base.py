"""What all problems share: they are immutable, hashable and storable."""

import inspect
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

from knightboard.problems.board import Board
from knightboard.support.errors import InputError
from knightboard.support.stored import FORMAT, parse_json, plain, require_format
from knightboard.support.values import brief, choice, table

_CLASSES: dict[str, type["Problem"]] = {}  # by kind, as they are imported


@dataclass(frozen=True, init=False)
class Problem:
    """The base of every problem. Its fields are its constructor's parameters, validated."""

    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            _CLASSES.setdefault(cls.kind, cls)

    def _set(self, **values: object) -> None:
        """Fill the fields, from a subclass's `__init__`."""
        vars(self).update(values)

    def to_dict(self) -> dict[str, Any]:
        """The stored form: `kind` and the constructor's parameters, defaults written out."""
        return {"kind": self.kind} | {f.name: plain(getattr(self, f.name)) for f in fields(self)}

    def to_json(self) -> str:
        """The stored form as the text of a file, which adds `format`."""
        return json.dumps({"format": FORMAT} | self.to_dict())

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The problem that `to_dict` stored. `Problem.from_dict` takes any kind."""
        if not isinstance(data, Mapping) or "kind" not in data:
            raise InputError(f"a problem needs the key 'kind'; found {brief(data)}")
        if "format" in data:
            require_format(data, "the problem")
        name = choice(data["kind"], "kind of problem", _CLASSES)
        target = _CLASSES[name]
        if not issubclass(target, cls):
            raise InputError(f"a problem of kind {brief(data['kind'])} is not a {cls.__name__}")
        parameters = inspect.signature(target).parameters
        required = [name for name, p in parameters.items() if p.default is p.empty]
        keys = {"where" if name == "constraints" else name: name for name in parameters}
        table(data, "the problem", required, ["kind", "format", *keys])
        given = {name: data[key] for key, name in keys.items() if key in data}
        if "board" in given:
            given["board"] = Board.from_dict(given["board"])
        return target(**given)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The problem that `to_json` stored."""
        return cls.from_dict(parse_json(text, "the problem"))
