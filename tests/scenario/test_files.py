import pytest

from game.errors import InputError
from game.scenario.loading import load_scenario

GOOD = """\
format: 1
arms:
  - {name: left, model: ur5, start_deg: [0, -90, 45, -90, 0, 0]}
parts:
  - name: wire
    potential: A
    capsule: {from: [2, -2, 0.6], to: [2, 2, 0.6], radius: 0.008}
"""
PART = "  - {name: wire, potential: B, box: {centre: [3, 0, 0], size: [1, 1, 1]}}\n"


def load(tmp_path, content):
    path = tmp_path / "site.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_scenario(path)


BROKEN = [
    (GOOD.replace("radius", "raduis"), 7, "parts[0].capsule.raduis: unknown key 'raduis'; did you mean 'radius'?"),
    (GOOD.replace("arms:", "ARMS:"), 2, "did you mean 'arms'?"),
    (GOOD.replace("start_deg", "start"), 3, "did you mean 'start_deg'?"),
    (GOOD.replace("ur5,", "ur5, base: {rpy: [0, 0, 90]},"), 3, "did you mean 'rpy_deg'?"),
    (GOOD + "    potential: B\n", 8, "'potential' is given twice"),
    (GOOD + "parts: []\n", 8, "'parts' is given twice"),
    (GOOD + PART, 8, "parts[1].name: the name 'wire' is already in use"),
    (GOOD.replace("name: wire", "name: left"), 5, "the name 'left' is already in use"),
    (GOOD.replace("ur5", "ur55"), 3, "did you mean 'ur5'?"),
    (GOOD.replace("0.008", "0,008"), 7, "write decimals with a point"),
    (GOOD.replace("0.008", "-0.008"), 7, "radius: should be greater than or equal to 0"),
    (GOOD.replace("0.008", ".nan"), 7, "radius: should be a valid number"),
    (GOOD.replace("0.008", "1e999"), 7, "radius: should be a finite number"),
    (GOOD.replace("0.008", "true"), 7, "should be a number"),
    (GOOD.replace("0.008", "1:30"), 7, "should be a valid number"),
    (GOOD.replace("[2, 2, 0.6]", "[2, 2]"), 7, "capsule.to: needs more than 2 values"),
    (GOOD.replace("potential: A", "potential:"), 6, "potential: has no value"),
    (GOOD.replace("potential: A", "potential: D"), 6, "'earth'"),
    (GOOD.replace("    potential: A\n", ""), 5, "'potential' is missing"),
    (GOOD.replace("45", "200"), 3, "elbow joint is beyond ±180°"),
    (GOOD.replace("format: 1", "format: 2"), 1, "from a later Liveline"),
    (GOOD.replace("    potential", "\tpotential"), 6, "is not valid YAML"),
    (GOOD + "---\nformat: 1\n", 8, "is not valid YAML"),
    (GOOD + "rules: cn-10\n", 8, "did you mean 'cn-10kv'?"),
    (GOOD + "rules: ours.yaml\n", 8, "ours.yaml: cannot be read"),
    (GOOD + "title: !!python/name:os.getcwd\n", 8, "is not valid YAML"),
    (GOOD + "pole: {height: 10100}\n", 8, "pole.height: should be less than or equal to 20"),
    (GOOD + "job:\n  - {name: Go, arm: lft, move: {xyz: [0, 0, 1]}}\n", 9, "job[0].arm: unknown arm 'lft'"),
    (GOOD + "job:\n  - {name: Go, arm: left}\n", 9, "exactly one of"),
    (GOOD + "equipment:\n  - {name: post, kind: insulater}\n", 9, "did you mean 'insulator'?"),
    (GOOD + "equipment:\n  - {name: surge, kind: arrester}\n", 9, "needs a 'potential'"),
    (GOOD + "equipment:\n  - {name: post, kind: insulator, potential: A}\n", 9, "takes no 'potential'"),
    (GOOD + "equipment:\n  - {name: box, model: box.yaml}\n", 9, "needs a 'potential'"),
    (GOOD + "equipment:\n  - {name: box, model: box.yaml, potential: earth}\n", 9, "box.yaml: cannot be read"),
    (GOOD + "moved: {wyre: {xyz: [0, 0, 0]}}\n", 8, "did you mean 'wire'?"),
    ("- 1\n", 1, "should be a set of 'key: value' pairs"),
]


@pytest.mark.parametrize(("text", "line", "cause"), BROKEN, ids=[cause for _, _, cause in BROKEN])
def test_a_broken_file_gets_one_line_with_file_place_and_cause(tmp_path, text, line, cause):
    with pytest.raises(InputError) as caught:
        load(tmp_path, text)
    message = str(caught.value)
    assert message.startswith(f"{tmp_path / 'site.yaml'}, line {line}: ")
    assert cause in message
    assert "\n" not in message


LAUGHS = "a0: &a0 [1, 1]\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}, *a{k}]\n" for k in range(40))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("title: 避雷器".encode("gbk"), "save it as UTF-8"),
        ("#" * 10_000_001, "larger than the limit of 10 MB"),
        ("[" * 40, "nested deeper than the limit of 32"),
        (LAUGHS, "more than the limit of 1,000,000 values"),
        ("&a [*a]", "more than the limit of 1,000,000 values"),
        (GOOD.replace("  - name", "  - &p\n    name") + "  - *p\n" * 20_000, "at most 20000 entries"),
    ],
    ids=["empty", "gbk", "large", "deep", "aliases", "loop", "parts"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\r\n"),
        GOOD.replace("\n", "\r"),
        GOOD.replace("45", "045"),
        GOOD.replace("0.008", "8e-3"),
        GOOD.replace("0.008", ".008"),
        GOOD.replace("0.008", '"0.008"'),
        GOOD.replace("potential: A", "potential: a"),
        GOOD + "job:\ntitle:\n",
        GOOD.replace("format: 1", 'format: "1"'),
    ],
    ids=range(11),
)
def test_a_file_as_people_type_it_gives_the_same_scenario(tmp_path, content):
    assert load(tmp_path, content).spec == load(tmp_path, GOOD).spec


@pytest.mark.parametrize("name", ["no", "on", "007", "2027-01-04", "避雷器"])
def test_a_name_stays_as_it_is_typed(tmp_path, name):
    assert load(tmp_path, GOOD.replace("name: wire", f"name: {name}")).inventory.parts[0].name == name


def test_a_bare_pole_key_is_the_standard_pole(tmp_path):
    assert "wire-c" in load(tmp_path, GOOD + "pole:\n").inventory.part_names()
