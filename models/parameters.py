"""CP-SAT's own parameters, given as solver options."""

import difflib
from collections.abc import Mapping
from typing import Any

from google.protobuf import text_format
from ortools.sat import sat_parameters_pb2

from knightboard.models.listing_parameters import SAFE_WHEN_LISTING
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


def require_safe(parameters: Mapping[str, Any], *, listing: bool) -> None:
    """Refuse what makes CP-SAT miscount or abort. A default value changes nothing, so it passes."""
    message = text_format.Parse(check_parameters(parameters), sat_parameters_pb2.SatParameters())
    if message.cut_max_active_count_value <= 0:
        raise InputError("cut_max_active_count_value must be above 0, or CP-SAT aborts")
    shared = message.interleave_search or max(message.num_workers, message.num_search_workers) != 1
    if shared and (message.check_drat_proof or message.output_drat_proof):
        raise InputError("a DRAT proof needs one thread and no interleave_search, or CP-SAT aborts")
    for field, value in message.ListFields() if listing else ():
        if field.name not in SAFE_WHEN_LISTING and value != field.default_value:
            raise InputError(
                f"the CP-SAT parameter {field.name} is not safe for counting or listing "
                "solutions; leave it out"
            )


def apply_parameters(settings: Any, parameters: Mapping[str, Any]) -> None:
    if "num_search_workers" in parameters:  # the older name; CP-SAT refuses both at once
        settings.clear_num_workers()
    if parameters:
        settings.merge_text_format(check_parameters(parameters))
