"""LaTeX tables and matrices, as rows between bars."""

import re

from knightboard.support.lines import Line

_GROUP = r"\{(?:[^{}]++|\{[^{}]*+\})*+\}"
_TABLE = re.compile(r"\\begin\{(?:tabular|array|[pbvB]?matrix)\}|&.{0,40}\\\\")
_FRAME = re.compile(
    rf"""(?<!\\)%.*
      | \\begin\{{(?:tabular|array)\}}(?:\[\w\])?{_GROUP}
      | \\(?:begin|end|cline|caption|label|cellcolor|rowcolor){_GROUP}(?:\[[!a-zH]{{1,5}}\])?
      | \\(?:hline|toprule|midrule|bottomrule|centering|left[(\[]|right[)\]]) | (?<!\\)\\[\[\]]
      | \\(?:text(?:bf|it)?|math(?:bf|rm))\b | [${{}}~]""",
    re.VERBOSE,
)
_SIGNS = {r"\queen": "Q", r"\symqueen": "Q", r"\bullet": "•", r"\cdot": "."}
_COMMAND = re.compile(r"\\[a-z]++")


def without_latex(lines: list[Line]) -> list[Line]:
    """A command that is not known stays, so that its row is refused."""
    if not any("\\" in line.text and _TABLE.search(line.text) for line in lines):
        return lines
    plain = []
    for line in lines:
        text = _COMMAND.sub(lambda x: _SIGNS.get(x[0], x[0]), _FRAME.sub(" ", line.text))
        rows = (f"|{x.replace('&', '|')}|" if "&" in x else x for x in text.split("\\\\"))
        plain += [line._replace(text=row) for row in rows]
    return plain
