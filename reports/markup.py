"""HTML from templates, in which every value is escaped."""

import base64
import functools
from pathlib import Path
from typing import Any

import jinja2

from knightboard.support.values import printable


def _source(name: str) -> str:
    return (Path(__file__).parent / "templates" / name).read_text("utf-8")


def _visible(value: Any) -> Any:
    return printable(value) if type(value) is str else value


@functools.cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        autoescape=True,
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def data_address(picture: bytes) -> str:
    """An SVG or PNG file as the source of an image. As an image, an SVG can run nothing."""
    form = "png" if picture.startswith(b"\x89PNG") else "svg+xml"
    return f"data:image/{form};base64,{base64.b64encode(picture).decode()}"
