"""CP-SAT's own parameters, given as solver options."""

import difflib
from collections.abc import Mapping
from typing import Any

from google.protobuf import text_format
from ortools.sat import sat_parameters_pb2

from knightboard.support.errors import InputError
from knightboard.support.values import brief


def check_parameters(parameters: Mapping[str, Any]) -> str:
    """The parameters in CP-SAT's text format, if it knows their names and takes their values."""
    message = sat_parameters_pb2.SatParameters()
    fields = message.DESCRIPTOR.fields_by_name
    for name, value in parameters.items():
        if name not in fields:
            near = difflib.get_close_matches(str(name), list(fields), cutoff=0.5)
            advice = f"did you mean {' or '.join(near)}?" if near else "try linearization_level"
            raise InputError(f"CP-SAT has no parameter {brief(name)}; {advice}")
        field = fields[name]
        text = str(getattr(value, "name", value))
        if field.type == field.TYPE_STRING and not text.startswith("["):
            text = f'"{text}"'
        try:
            text_format.Merge(f"{name}: {text.upper() if field.enum_type else text}", message)
        except text_format.ParseError:
            kinds = {field.TYPE_BOOL: "true or false", field.TYPE_DOUBLE: "a number"}
            takes = ", ".join(field.enum_type.values_by_name) if field.enum_type else None
            raise InputError(
                f"the CP-SAT parameter {name} takes "
                f"{takes or kinds.get(field.type, 'a whole number')}, not {brief(value)}"
            ) from None
    return str(text_format.MessageToString(message))


def apply_parameters(settings: Any, parameters: Mapping[str, Any]) -> None:
    if "num_search_workers" in parameters:  # the older name; CP-SAT refuses both at once
        settings.clear_num_workers()
    if parameters:
        settings.merge_text_format(check_parameters(parameters))
