import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightboard as kb
from knightboard.experiments.suites.suite_file import read_suite, shipped_suites
from knightboard.problems.kinds import KINDS, kind_named

SUITE = """\
seeds = 3
time_limit = 2
memory_limit = "1 GB"

[[problems]]
kind = "queens"
instances = [4, "6..7"]
solvers = ["cpsat", { solver = "steepest", sideways = [0, 100] }]
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **overrides):
        (tmp_path / "suite.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_suite(tmp_path / "suite.toml", overrides)

    return read


def test_sizes_grids_and_limits(read):
    suite = read(SUITE, seeds=[9, 2])
    assert list(suite.instances) == ["queens 4", "queens 6", "queens 7"]
    last = suite.instances["queens 7"]
    assert last.problem == kb.Queens(7)
    assert list(last.solvers) == ["cpsat", "steepest,sideways=0", "steepest,sideways=100"]
    given = last.conditions
    assert (given.seeds, given.time_limit, given.memory_limit) == ([2, 9], 2, 1024)


def test_files_are_found_from_the_folder_of_the_suite(read, tmp_path):
    (tmp_path / "maps").mkdir()
    for name in ("m10.txt", "m2.txt"):
        (tmp_path / "maps" / name).write_text("S.L\n..E\n")
    (tmp_path / "mine.py").write_text("def solve(problem): pass")
    suite = read(
        'solvers = "mine.py:solve"\n'
        '[[problems]]\nkind = "path"\ninstances = "maps/*.txt"\ncosts = { L = 4 }'
    )
    assert list(suite.instances) == ["path m2.txt costs=L4", "path m10.txt costs=L4"]
    assert suite.instances["path m2.txt costs=L4"].problem.board.cost((0, 2)) == 4


def test_generators_are_seeded(read):
    text = (
        '[[problems]]\nkind = "longest"\n'
        'generate = { generator = "terrain_map", size = "8x9", density = [0.1, 0.3], seeds = 2 }\n'
        '[[problems]]\nkind = "queens"\n'
        'generate = { generator = "corner_cases", size = [5, 6], seeds = [7] }'
    )
    suite = read(text)
    assert len(suite.instances) == 6
    problem = suite.instances["longest terrain 8x9 density=0.3 #1"].problem
    assert problem == kb.LongestPath(kb.terrain_map(8, 9, density=0.3, seed=1))
    assert suite == read(text)


@pytest.mark.parametrize(
    "saved",
    [
        SUITE.replace("\n", "\r\n"),
        SUITE.replace("\n", "  \n\n").rstrip(),
        SUITE.replace(" = ", "\t=\t"),
        SUITE.replace("time_limit", "Time-Limit").replace('"queens"', '"QUEENS"'),
        SUITE.replace("problems", "Problems"),
        SUITE.encode("utf-8-sig"),
        SUITE.encode("utf-16"),
        "# a comment\n" + SUITE,
        "Queens, week 3\n\n" + SUITE,
    ],
)
def test_a_suite_as_people_save_it(read, saved):
    assert read(saved).instances == read(SUITE).instances
    assert read(saved).title == ("Queens, week 3" if str(saved).startswith("Queens") else None)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("seeds = 3", "seeds 3", "line 1, column 7: not valid TOML"),
        ("seeds = 3", "seed = 3", "unknown key 'seed'"),
        ("seeds = 3", "seeds = 0", "at least 1"),
        ("seeds = 3", "seeds = 1000000000000", "at most"),
        ("seeds = 3", "format = 2", "upgrade"),
        ("seeds = 3", "unique = true", "ask for `count` too"),
        ("seeds = 3", "count = true", "steepest cannot count"),
        ("seeds = 3", "x = " + "[" * 100_000, "nested too deeply"),
        ("= 2", "= -2", "positive number"),
        ("1 GB", "lots", "megabytes"),
        ('"queens"', "\u201cqueens\u201d", "straight quotes"),
        ('"queens"', '"queen"', r"\[\[problems\]\] at line 5: unknown kind"),
        ('kind = "queens"', "", "lacks the key 'kind'"),
        ('kind = "queens"', 'kind = "queens"\nclosed = true', "unknown key 'closed'"),
        ("[4, ", "[100000, ", "queens 100000: cpsat takes"),
        ("[4, ", "[4.5, ", "an instance is a size"),
        ("[4, ", '["maps/*.txt", ', "no file matches"),
        ("[4, ", '["absent.param", ', "no such file"),
        ("6..7", "1..999999999999", "at most"),
        ('instances = [4, "6..7"]', "", "names no instances"),
        ('instances = [4, "6..7"]', 'generate = {generator="terrain_map", size=8}', "not played"),
        ('"cpsat"', '"cpsta"', "did you mean cpsat"),
        ('"cpsat"', '"a=cpsat", "a=annealing"', "two solvers are called 'a'"),
        ('"cpsat"', '"absent.py:solve"', "no such file"),
        ("sideways", "sidewise", "no option 'sidewise'"),
        ("[0, 100]", "[]", "is empty"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named(read, old, new, words):
    with pytest.raises(kb.InputError, match=f"suite.toml.*{words}"):
        read(SUITE.replace(old, new))


KEYS = (
    "kind instances generate solvers name seeds threads count title start costs placed draw clues"
)
VALUES = st.sampled_from(
    [
        *('"path"', '"tour"', '"klondike"', '"auto"', '"3x4"', '""', '"."', '"\\u0000"', '"a:b"'),
        *("3", "-1", "nan", "inf", "true", "2020-01-01", "[]", "[[1, 2]]", "[3, 3]", "{}", "[{}]"),
        *("{ solver = 3 }", "{ L = 2.5 }", '{ generator = "corner_cases", size = 3 }'),
        '{ generator = "terrain_map", size = 4, density = "x" }',
    ]
)


@given(
    st.sampled_from(list(KINDS)), st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=2)
)
def test_any_table_is_a_suite_or_bad_input(tmp_path_factory, kind, changes):
    lines = {"kind": f'"{kind}"', "instances": "4"} | changes
    file = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    file.write_text("[[problems]]\n" + "\n".join(f"{key} = {x}" for key, x in lines.items()))
    try:
        assert read_suite(file, {}).instances
    except kb.InputError as error:
        assert "fuzzed.toml" in str(error)


def test_the_shipped_suites_are_valid_and_the_default_has_every_kind(cli):
    suites = {name: read_suite(name, {}) for name in shipped_suites()}
    assert len(suites) == 7
    assert all(name in cli("compare", "--help").out.replace("-\n  ", "-") for name in suites)
    kinds = {instance.problem.kind for instance in suites["default"].instances.values()}
    assert kinds == {kind_named(name).problem.kind for name in KINDS}


def test_the_stored_sample_opens(root):
    suite = read_suite(root / "tests/formats/suite.toml", {})
    assert {
        x.name: (x.problem, x.conditions.job, list(x.solvers)) for x in suite.instances.values()
    } == {
        "path 4": (kb.ShortestPath(kb.Board.empty(4)), "solve", ["auto"]),
        "queens 4 count": (kb.Queens(4), "count", ["auto"]),
    }


def test_a_table_s_notation_replaces_the_suite_s(read):
    text = 'notation = "from-1"\nsolvers = ["cmd:echo"]\n' + "".join(
        f'[[problems]]\nkind = "queens"\ninstances = [{n}]\n{own}\n'
        for n, own in ((4, 'notation = "xy"'), (5, ""), (6, 'notation = "none"'))
    )
    entered = [x for each in read(text).instances.values() for x in each.solvers.values()]
    assert [x.notation for x in entered] == [{"xy"}, {"from-1"}, set()]
    with pytest.raises(kb.InputError, match=r"line 3: .* has no notation no-start"):
        read(text.replace("xy", "no-start"))
    with pytest.raises(kb.InputError, match="for a solver of your own"):
        read('notation = "xy"\n' + SUITE)
