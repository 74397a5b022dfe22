import tracemalloc

import pytest

import knightboard as kb

ROWS = ["S.WL.", ".RB..", "T...T", "....E"]
PLAIN = "\n".join(ROWS)
MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n.GSW\nT@O.\n"


def joined(between, quote=""):
    return "\n".join(between.join(quote + cell + quote for cell in row) for row in ROWS)


SAVED = {
    "crlf": PLAIN.replace("\n", "\r\n").encode(),
    "fenced": f"```\n{PLAIN}\n```".encode(),
    "old mac": PLAIN.replace("\n", "\r").encode(),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "utf-16, big end first": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "utf-32": PLAIN.encode("utf-32"),
    "pasted from a page": ("\u200b" + joined("\xa0")).encode(),
    "lower case": PLAIN.lower().encode(),
    "spaces": joined(" ").encode(),
    "tabs": joined("\t").encode(),
    "semicolons": joined(";").encode(),
    "spreadsheet": ("My map,,,,\n,,,,\n" + joined(",", '"') + "\n,,,,\n").encode(),
    "excel's separator line": ("sep=;\n" + joined(";")).encode(),
    "blank lines": ("\n\n" + PLAIN.replace("\n", "  \n\n")).encode(),
    "comments": ("# a map\n# well\n" + PLAIN.replace("\n", " # first row\n#\n", 1)).encode(),
    "title": ("Level 1\n" + PLAIN).encode(),
    "windows-1252 title": ("Carte d'été\n" + PLAIN).encode("cp1252"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_map_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "map").write_bytes(SAVED[form])
    assert str(kb.Board.load(tmp_path / "map")) == PLAIN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("....\n...\n....", "line 2, column 4: this row has 3"),
        ("...\n....\n....", "line 1, column 4: this row has 3"),
        (". . .\n. x .", "line 2, column 3: unknown letter 'x'"),
        ("..x.\n....\n....", "line 1, column 3: unknown letter"),
        ("WWxW\n....\n....", "line 1, column 3: unknown letter"),
        ("xxxx\n....\n....", "line 1, column 1: unknown letter"),
        ("WxW\n....\n....", "line 1, column 2: unknown letter"),
        ("SWLLLLLXW\n.......\n......E", "line 1, column 8: unknown letter"),
        ("swx\n.....\n....E", "line 1, column 3: unknown letter"),
        ("Swwx\n....\n...E", "line 1, column 4: unknown letter"),
        ("SW WW LX\n.. .. ..", "line 1, column 8: unknown letter"),
        ("Test\n....\n....", "line 1: this may be a title or a row"),
        ("testcases/map1.txt", "use Board.load"),
        ("####\n....\n....", "line 1, column 1: '#' is not a terrain"),
        ("....\n#..#\n....", "line 2, column 1: '#' is not a terrain"),
        ("####\n#WW#\n####", "line 1, column 1: '#' is not a terrain"),
        (". . # .\n. . # .", "line 1, column 5: '#' is not a terrain"),
        (".,,.\n.,,.", "line 1, column 3: an empty cell"),
        (".T.\n...", "line 1, column 2: this T has no twin"),
        ("TT.\n..T", "line 2, column 3: a third T"),
        ("S..\n.S.", "line 2, column 2: a second S"),
        ("", "holds no map"),
        ("# only a comment", "holds no map"),
        (MOVING_AI.replace("height 2", "height 3"), "says 3 rows, but 2 follow"),
        (MOVING_AI.replace("height 2", "height 1000000000"), "past the limit"),
        (MOVING_AI.replace("T@O.", "T@L."), "line 6, column 3: unknown letter"),
        (MOVING_AI.replace("T@O.", "T@."), "line 6: this row has 3"),
        ("type octile\nheight 2\n", "four lines"),
    ],
)
def test_bad_maps_name_the_place(text, message):
    with pytest.raises(kb.InputError, match=message):
        kb.Board.parse(text)


def test_moving_ai_letters():
    assert str(kb.Board.parse(MOVING_AI)) == "..WW\nRBB."


def test_files_that_are_no_maps(tmp_path):
    (tmp_path / "picture").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0")
    (tmp_path / "unmarked").write_bytes(PLAIN.encode("utf-16-le"))
    faults = {"picture": "not a text file", "unmarked": "in UTF-8", "gone": "no such", "": "read"}
    for name, message in faults.items():
        with pytest.raises(kb.InputError, match=message):
            kb.Board.load(tmp_path / name)


def test_a_map_past_the_limit_is_refused_whatever_its_shape():
    for text in (".\n" * 36_000_001, "." * 36_000_001):
        with pytest.raises(kb.InputError, match="36,000,001 squares is past the limit"):
            kb.Board.parse(text)


@pytest.mark.parametrize(
    "head", ["", "# note\nMy map\n", "type octile\nheight 300000\nwidth 1\nmap\n"]
)
def test_a_tall_map_needs_no_object_for_each_row(head):
    text = head + ".\n" * 300_000
    kb.Board.parse(".")  # the imports
    tracemalloc.start()
    try:
        assert kb.Board.parse(text).shape == (300_000, 1)
        assert tracemalloc.get_traced_memory()[1] < 10 * len(text)
    finally:
        tracemalloc.stop()
