"""The squares on one line, in any spelling, and the words among them."""

import re
from itertools import pairwise
from typing import NamedTuple

from knightboard.problems.reading.notations import EVERY, FROM_1, XY, Notation
from knightboard.problems.squares import Square, parse_square
from knightboard.support.lines import EXPONENT, Line
from knightboard.support.values import brief

ROW_NAMES, COLUMN_NAMES = ("r", "row", "y"), ("c", "col", "column", "x")

_NUMBER = rf"(?:{EXPONENT}|-?[0-9]{{1,18}}(?:\.0*)?)(?![\w]|\.[\w.])"
_AXIS = r"\b(?:(?:row|column|col)\b\s*+[=:]?|[xyrc]\s*+[=:])\s*+"
_NO_VALUE = r"(?:nan|inf|infinity|null|none|undefined)\b"
_CHESS = r"(?-i:[NKQRB♔-♟])?x?[a-z][0-9]{1,9}"
_TOKEN = re.compile(
    rf"""(?P<date>\d{{4}}-\d++-\d++\S*+|\d{{1,2}}[./]\d{{1,2}}[./]\d{{4}}\b|\d++:\d\d:[\d.]++)
      | (?P<named>{_AXIS}{_NUMBER}[^\d()\[\]]{{1,20}}?{_AXIS}{_NUMBER})
      | (?P<pair>[(\[{{<]\s*+{_NUMBER}(?:[\s,;]++|\]\[){_NUMBER}\s*+[)\]}}>])
      | (?P<order>\d{{1,9}}(?:\s*+:|\.{{1,3}}(?=\s*+[^\s\d.,\])-]|\s++\d+[\s,;]+\d+\s*$))
                  | ^\s*+\d+(?:\)|(?=[\s,;|]++(?:\(|[a-z]{{1,2}}\d))))
      | (?P<gap>-++>|=++>|[\s,;>|/→⇒➔➜⟶]|(?<![\w.-])-(?![\w.])|(?<=[)\]])-|[.-]\s*+$|^\s*+\*\s)
      | (?P<chess>-?{_CHESS}(?![\w]|\.\d)[+!]?)
      | (?P<number>{_NUMBER})
      | (?P<bracket>[()\[\]{{}}])
      | (?P<word>(?!{_NO_VALUE})[^\W\d_]{{2,}}+\w*+|^[a-z](?=\s*+=\s*+\[))
      | (?P<junk>[:=]|[^\s,;()\[\]{{}}:=]++)""",
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN = re.compile(
    r"(?:\s*+\(\d{1,9},\s?\d{1,9}\))++\s*+|\s*+\d{1,9}[ ,;\t] *+\d{1,9}\s*+", re.ASCII
)
_VALUE = re.compile(rf"{EXPONENT}|-?[0-9]+(?:\.0*)?")
_NO_GAP = re.compile(rf"\b({_CHESS})x?(?=[a-z]\d+\b)")
_LEG = re.compile(rf"{_CHESS}\s?-\s?[a-z]\d+", re.IGNORECASE)
_DASHED = re.compile(r"\[\s*+\d++-\d++(?:,\s*+\d++-\d++)++\s*+\]")  # as Prolog writes pairs
_SLIP = re.compile(r"(?!(?i:ok|in|at|is|to|of|by|on|as)$)N?[^\W\d]{2}\d{0,2}")  # `eG` for `e6`
_QUOTES = str.maketrans("\"'", "  ")


class Phrase(NamedTuple):
    line: Line
    squares: list[Square]
    label: str = ""  # its first words, which the lines of one list share
    is_bare: bool = False  # its squares are only numbers side by side
    is_list: bool = True  # no word stands among its squares, or after them
    takes: Notation = EVERY
    is_moves: bool = False  # numbered chess moves, or moves with the piece's letter
    flaw: tuple[str, int] | None = None  # what is wrong with it as squares, and in which column


def read_phrase(line: Line, rows: int) -> Phrase:
    """Squares are written `(1, 2)` in any brackets, `1 2`, `x=2,y=1`, `row 1, col 2` or `b3`."""
    if _PLAIN.fullmatch(line.text):
        numbers = list(map(int, re.findall(r"\d+", line.text)))
        pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
        return Phrase(line, pairs, is_bare="(" not in line.text)
    text = _NO_GAP.sub(r"\1-", line.text.translate(_QUOTES))
    text = _DASHED.sub(lambda x: x[0].replace("-", "/"), text)
    tokens = [x for x in _TOKEN.finditer(text) if x.lastgroup != "gap"]
    sorts = list(map(_sort, tokens))
    found: dict[int, Square] = {}  # by the place of its first token
    for at, token in enumerate(tokens):
        if sorts[at : at + 2] == ["number", "number"]:
            sorts[at : at + 2] = "bare", "bare"
            found[at] = _whole(token[0]), _whole(tokens[at + 1][0])
        elif sorts[at] in ("pair", "named", "chess"):
            if square := _square(token, rows):
                found[at] = square
            else:
                sorts[at] = "junk"
    found = _without_ends(found, tokens, sorts) if "word" in sorts else found
    squares, first = list(found.values()), next(iter(found), 0)
    if len(squares) > 2 and 2 * len(_LEG.findall(text)) == len(squares):
        squares = chained([squares[at : at + 2] for at in range(0, len(squares), 2)]) or squares
    is_chess = "chess" in sorts
    has_letter = any(re.match(r"-?\D\D", x["chess"] or "") for x in tokens)
    return Phrase(
        line,
        squares,
        _label(tokens, sorts),
        is_bare=not is_chess and "pair" not in sorts and "named" not in sorts,
        is_list="word" not in sorts[first:],
        takes=EVERY - ({FROM_1, XY} if is_chess else {XY} if "named" in sorts else set()),
        is_moves=has_letter or (is_chess and "order" in sorts),
        flaw=_flaw(tokens, sorts, list(found)),
    )


def chained(legs: list[list[Square]]) -> list[Square] | None:
    """The route of moves that are each written with both their squares, if they follow on."""
    if any(len(leg) != 2 for leg in legs) or any(
        one[1] != other[0] for one, other in pairwise(legs)
    ):
        return None
    return [legs[0][0], *(leg[1] for leg in legs)]


def _without_ends(
    found: dict[int, Square], tokens: list[re.Match[str]], sorts: list[str]
) -> dict[int, Square]:
    """Only the list in `From a1 to c5: a1 b3 c5`, where the rest just names its ends."""
    runs: list[dict[int, Square]] = [{}]
    for at, token in enumerate(tokens):
        if at in found:
            runs[-1][at] = found[at]
        elif runs[-1] and (sorts[at] == "word" or token[0] == ":"):
            runs.append({})
    longest = max(reversed(runs), key=len)
    squares, others = list(longest.values()), {x for at, x in found.items() if at not in longest}
    is_named = len(squares) > 1 and squares[0] in others and others <= {squares[0], squares[-1]}
    return longest if is_named else found


def _sort(token: re.Match[str]) -> str:
    """A date is a word, and so is `N-Queens`; a spreadsheet's `#REF!` is not."""
    is_word = token["junk"] and re.match(
        rf"(?!#|-?{_NO_VALUE}).{{0,20}}?[^\W\d_]{{3}}", token[0], re.I
    )
    return "word" if is_word or token["date"] else str(token.lastgroup)


def _whole(text: str) -> int:
    return int(text) if text.lstrip("-").isdecimal() else round(float(text))


def _square(token: re.Match[str], rows: int) -> Square | None:
    if token["chess"]:
        return parse_square(re.findall(r"[^\W\d]\d+", token[0])[0], rows)
    values = _VALUE.findall(token[0])
    if len(values) != 2 or not all(float(x).is_integer() for x in values):
        return None
    one, other = map(_whole, values)
    if token["pair"]:
        return one, other
    names = [re.sub(r"\W", "", x).lower() for x in re.findall(_AXIS, token[0], re.IGNORECASE)]
    if (names[0] in ROW_NAMES) == (names[-1] in ROW_NAMES):
        return None
    return (one, other) if names[0] in ROW_NAMES else (other, one)


def _label(tokens: list[re.Match[str]], sorts: list[str]) -> str:
    start = end = sorts.index("word") if "word" in sorts else len(sorts)
    while sorts[end : end + 1] == ["word"]:
        end += 1
    return " ".join(token[0].lower() for token in tokens[start:end])


def _flaw(
    tokens: list[re.Match[str]], sorts: list[str], starts: list[int]
) -> tuple[str, int] | None:
    """The first token that is neither a square nor prose."""
    has_words, is_boxed = "word" in sorts, "pair" in sorts and "bare" not in sorts
    gaps = [sorts[one:other] for one, other in pairwise(starts)]
    is_terse = len(gaps) > 1 and 2 * sum("word" in gap for gap in gaps) <= len(gaps)
    edges = _beside_chess(sorts, starts)
    for at, token in enumerate(tokens):
        if at in edges and sorts[at] == "word" and _SLIP.fullmatch(token[0]):
            is_odd = True
        elif sorts[at] == "word":  # half of `row 1, col 2`, or a lone word in a run of squares
            is_half = "named" in sorts and token[0].lower() in ROW_NAMES + COLUMN_NAMES
            is_odd = is_half or (is_terse and starts[0] < at < starts[-1] and not _is_aside(token))
        else:
            is_odd = sorts[at] in ("number", "junk") and not (
                is_boxed and _is_tag(tokens, sorts, at)
            )
            is_odd = is_odd and not (has_words and _is_prose(tokens, sorts, at, starts))
        if is_odd and sorts[at] != "number":
            return f"{brief(token[0])} is not a square; write (1, 2), 1 2 or b3", token.start() + 1
        if is_odd and (has_words or sorts[at + 1 : at + 2] != ["junk"]):
            alone = f"the number {token[0]} stands alone; a square is a row and a column"
            return alone, token.start() + 1
    return None


def _beside_chess(sorts: list[str], starts: list[int]) -> set[int]:
    """The places before and after a run of chess squares, where one more could stand."""
    if len(starts) < 2 or sorts[starts[0]] != "chess":
        return set()
    before, after = starts[0] - 1, starts[-1] + 1
    return {
        before - (before > 1 and sorts[before] == sorts[before - 2] == "order"),
        after + (sorts[after : after + 1] == ["order"]),
    }


def _is_tag(tokens: list[re.Match[str]], sorts: list[str], at: int) -> bool:
    """A cost or a letter beside squares in brackets, and not what is left of such a square."""
    before, after = (tokens[x][0][0] if 0 <= x < len(tokens) else " " for x in (at - 1, at + 1))
    is_alone = not {"number", "junk"} & {*sorts[max(at - 1, 0) : at], *sorts[at + 1 : at + 2]}
    is_opened = at > 0 and sorts[at - 1] == "bracket" and before in "([{"
    return (
        is_alone
        and (not is_opened or after in "([{")
        and (tokens[at][0].isdecimal() or len(tokens[at][0]) == 1)
    )


def _is_aside(word: re.Match[str]) -> bool:
    """As in `(1,2) teleport (1,4)`. A mistyped square is shorter."""
    return len(word[0]) > 4


def _is_prose(tokens: list[re.Match[str]], sorts: list[str], at: int, starts: list[int]) -> bool:
    """Among words: a sign, a time, a number beside a word, and all of the label."""
    text = tokens[at][0]
    if re.fullmatch(r"[^\w?]+|\d+\.\d+[a-z]+", text):
        return True
    near = [x for x in sorts[max(at - 2, 0) : at] if x != "junk"][-1:] + sorts[at + 1 : at + 2]
    if starts and starts[0] - 9 < at < starts[0]:  # after the label's colon, the squares begin
        is_after_colon = any(x[0].endswith(":") for x in tokens[max(at - 4, 0) : at])
        return not is_after_colon or "word" in sorts[at : starts[0]]
    return at < min(starts, default=0) or "word" in near
