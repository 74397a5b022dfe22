"""The text of a term or a constraint, from what the user typed to Python's syntax tree."""

import ast
import re
from bisect import bisect_right
from contextlib import suppress

from knightboard.problems.terms.blame import Misstated, misstated
from knightboard.support.values import brief

MAX_TEXT = 200_000  # characters, not counting those inside array(...)
MAX_NESTING = 20
TOO_DEEP = f"it nests more than {MAX_NESTING} deep, or has too many parts; simplify it"
ARRAY = "ARRAY_"  # the call that stands for an array that was set aside

# What a word processor or a slide makes of the signs.
_TYPESET = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "×": "*", "·": "*"}
_PIECE = re.compile(
    r"""(?P<array>(?:np\.|numpy\.)?array\(\s*+(?P<rows>\[[^()]*+)\))
      | (?P<string>r'[^']*+' | r"[^"]*+"
        | '(?:[^'\\]++|\\.)*+' | "(?:[^"\\]++|\\.)*+" | [‘’“”„][^‘’“”]*+[‘’“”])
      | (?P<word>[A-Za-z_]\w*+)(?!['"]) | (?P<number>\d[\d_]*+(?:\.\d*+)?(?:e[+-]?\d++)?)
      | \s++ | // | \*\* | =< | => | <> | [<>=!]= | [<>!=]\s++= | .""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPED = re.compile(r"""(?:[^\\]|\\[\\'"])*+""")
_NO_TEXT = re.compile(r"[\0\ud800-\udc7f\udd00-\udfff]")  # what no file's name can hold
_MEANT = {"=<": "<=", "=>": ">=", "<>": "!="}
_QUOTES = "'\"‘’“”„"


class Source:
    """Strings and arrays are set aside: `ast` would bend file names, and is slow on many numbers.

    What is left is one line of ASCII, in which every piece knows its column in the text.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.strings: list[str] = []
        self.arrays: list[str] = []
        self._starts, self._columns = [0], [1]
        self._open: list[tuple[str, int]] = []  # brackets, with their places in the code
        self._last, size, written, parts = "", 0, 0, []
        for piece in _PIECE.finditer(text):
            if (size := size + (1 if piece["array"] else len(piece[0]))) > MAX_TEXT:
                raise misstated(text, f"it is longer than {MAX_TEXT:,} characters; use an array")
            if not piece[0].isspace() and piece[0] not in "\ufeff\u200b":
                self._starts.append(written)
                self._columns.append(piece.start() + 1)
                parts.append(self._translated(piece))
                written += len(parts[-1]) + 1
                self._last = piece.lastgroup or ""
        self.code = " ".join(parts)
        if self._open:
            raise self.error("this bracket is never closed; close it", self._open[-1][1])

    def error(self, cause: str, offset: int | None = None) -> Misstated:
        """`offset` counts in the code, from 0."""
        at = None if offset is None else bisect_right(self._starts, max(offset, 0)) - 1
        return misstated(self.text, cause, None if at is None else self._columns[at])

    def tree(self) -> ast.expr:
        if not self.code:
            raise self.error("it is empty; write a term such as cost, or compare one: moves <= 40")
        try:
            return ast.parse(self.code, mode="eval").body
        except SyntaxError as error:
            is_inside = error.offset and error.offset <= len(self.code)
            cause = "a sign, comma or term is missing or spare" if is_inside else "it ends too soon"
            offset = (error.offset or len(self.code)) - 1
            raise self.error(f"{cause}; write it as on('W') <= 2", offset) from None

    def _translated(self, piece: re.Match[str]) -> str:
        word = piece[0]
        if piece["array"]:
            self.arrays.append(piece["rows"])
            return f"{ARRAY}({len(self.arrays) - 1})"
        if piece["string"]:
            if _NO_TEXT.search(word):
                raise self.error("this is no text; type it again", self._starts[-1])
            self.strings.append(_unquoted(word))
            return "+" * (self._last == "string") + f"'{len(self.strings) - 1}'"
        if fault := self._fault(piece):
            raise self.error(fault, self._starts[-1])
        if word in "([{":
            self._open.append((word, self._starts[-1]))
        elif word in ")]}":
            self._open.pop()
        if piece["number"]:
            return re.sub(r"^0+(?=\d)", "", word)  # Python refuses 07
        return _TYPESET.get(word, word.lower() if word == ARRAY else word)

    def _fault(self, piece: re.Match[str]) -> str | None:
        """What is wrong with a piece, where Python would not say it well."""
        word = piece[0]
        if piece["word"]:
            is_product = self._last == "number" and word not in ("and", "or")
            return f"a sign is missing; multiply as 2 * {word[:20]}" if is_product else None
        if piece["number"]:
            return "this number is too large; scale it down" if len(word) > 30 else None
        if word in "([{":
            return TOO_DEEP if len(self._open) == MAX_NESTING else None
        if word in ")]}":
            is_paired = self._open and self._open[-1][0] + word in ("()", "[]", "{}")
            return None if is_paired else "this bracket closes none like it; pair the brackets"
        if word == "=":
            return None if self._open else "compare with ==, <= or >="
        if word in _MEANT or len(word) > 2:
            return f"write {_MEANT.get(word, word[0] + '=')}"
        if word in _QUOTES:
            return "this quote is never closed; write letters as on('W')"
        if word.isalpha() and word.isascii():
            return "a letter stands outside its quotes; write letters as on('W')"
        if word[0] in "&|;":
            return "give each constraint on its own: 1 <= moves, then moves <= 3"
        if word[0] not in "<>=!+-*/,." and word not in _TYPESET:
            return f"{brief(word)} has no meaning here; use +, -, * and one comparison"
        return None


def _unquoted(literal: str) -> str:
    """As in Python, but a single backslash stays, as in C:\\temp\\weights.txt."""
    body = literal.removeprefix("r")[1:-1]
    if "\\" in body and _ESCAPED.fullmatch(body):
        with suppress(SyntaxError, ValueError):
            return str(ast.literal_eval(literal))
    return body


def is_file_name(region: object) -> bool:
    """Terrain letters have no folder, and no suffix but in capitals."""
    pattern = r"[\w.][/\\]\w|^/\w\w|[^.]\.([a-z][a-z0-9]*|(?i:txt|csv|tsv))$"
    return isinstance(region, str) and bool(re.search(pattern, region))
