"""Pictures small enough to stand inside a page."""

import io

from knightboard.problems.results import Result
from knightboard.reports.markup import data_address
from knightboard.reports.plots import Drawable, picture

_LARGEST_SVG = 60_000


def small_picture(item: Drawable) -> str:
    """The address of a picture. A bitmap of few colours stays small, however long the route."""
    solution = item.solution if isinstance(item, Result) else None
    if solution is None or len(solution) <= 200:
        drawing = picture(item, "svg")
        if len(drawing) <= _LARGEST_SVG:
            return data_address(drawing)
    from PIL import Image

    bitmap, data = Image.open(io.BytesIO(picture(item, "png"))).convert("RGB"), io.BytesIO()
    bitmap.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(data, "png")
    return data_address(data.getvalue())
