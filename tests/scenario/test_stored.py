"""Files and links: what people have stored must open whole, and anything else must fail clearly."""

import base64
import json
import random
import tomllib
import zlib
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core import limits
from core.errors import InputError
from core.game import build_game
from core.scenario import catalogue, link

STORED = Path(__file__).parent / "version1"
EVERYTHING = STORED / "everything.toml"
LINKS = (STORED / "links.txt").read_text().split()


def fragment_of(content):
    return "v1." + base64.urlsafe_b64encode(zlib.compress(content)).decode()


def holds(loaded, stored):
    """Whether everything that was stored is in what was loaded."""
    if isinstance(stored, dict):
        return all(holds(loaded[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(loaded) == len(stored) and all(map(holds, loaded, stored, strict=True))
    return stored == (loaded["value"] if isinstance(loaded, dict) else loaded)


def test_a_version_1_file_opens_whole():
    assert holds(core.load(EVERYTHING).to_data(), tomllib.loads(EVERYTHING.read_text(encoding="utf-8")))
    assert core.load(EVERYTHING) == core.load(LINKS[0])


@pytest.mark.parametrize("address", LINKS, ids=range(len(LINKS)))
def test_a_version_1_link_opens_whole_and_runs(address):
    stored = json.loads(zlib.decompress(base64.urlsafe_b64decode(address.partition("#v1.")[2] + "==")))
    scenario = core.load(address)
    assert holds(scenario.to_data(), stored)
    assert core.simulate(scenario).finished


@pytest.mark.parametrize("source", [EVERYTHING, *catalogue.names()])
def test_files_and_links_round_trip(source):
    scenario = core.load(source)
    assert core.loads(core.to_toml(scenario)) == scenario == link.from_fragment(link.to_fragment(scenario))


@pytest.mark.parametrize("save", [lambda t: "\ufeff" + t, lambda t: t.replace("\n", "\r\n"), str.rstrip])
def test_a_file_saved_by_notepad_is_the_same(tmp_path, save):
    (tmp_path / "s.toml").write_bytes(save(EVERYTHING.read_text(encoding="utf-8")).encode())
    assert core.load(tmp_path / "s.toml") == core.load(EVERYTHING)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('title = "é"'.encode("cp1252"), "UTF-8"),
        ("steps = 1".encode("utf-16"), "UTF-8"),
        (b"steps = 1\nseed = 0,5", "line 2"),
        (b"steps = 1\rseed = 2\r", "line ends"),
        ("steps =\u00a01".encode(), "U\\+00A0, at column 8"),
        ("title = “A”".encode(), "straight quotes"),
        (b"", "game: This is required"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"a." * 5000 + b"a = 1", "nested too deeply"),
        (b"steps = " + b"9" * 5000, "too many digits"),
        (b"#" * (limits.FILE_BYTES + 1), "at most 20 MB"),
    ],
    ids=range(11),
)
def test_bad_files_name_the_cause(tmp_path, content, cause):
    (tmp_path / "s.toml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        core.load(tmp_path / "s.toml")


def test_a_link_cut_anywhere_or_changed_is_refused_or_unchanged():
    fragment, rng = LINKS[0].partition("#")[2], random.Random(0)
    for end in range(3, len(fragment)):
        with pytest.raises(InputError, match="cut off"):
            link.from_fragment(fragment[:end])
    for _ in range(300):
        place = rng.randrange(3, len(fragment) - 1)
        other = rng.choice("AQgw0-".replace(fragment[place], ""))
        with pytest.raises(InputError, match="damaged"):
            link.from_fragment(fragment[:place] + other + fragment[place + 1 :])


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        (fragment_of(b" " * 40_000_000), "more than 1 MB"),
        (fragment_of(b"[" * 500_000), "damaged"),
        ("v1." + "A" * limits.LINK_LENGTH, "at most 60,000"),
        ("v2.abc", "format version 1"),
    ],
    ids=range(4),
)
def test_hostile_links_are_refused(fragment, cause):
    with pytest.raises(InputError, match=cause):
        link.from_fragment(fragment)


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=6)
    | st.sampled_from(["x1", "1/0"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=4) | st.just("kind"), inner, max_size=3)
    ),
    max_leaves=5,
)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from(LINKS), st.randoms(use_true_random=False), JSON)
def test_any_value_anywhere_in_a_link_opens_or_is_a_clear_error(address, rng, value):
    data = holder = core.load(address).to_data()
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key]) or rng.random() < 0.2:
            break
        holder = holder[key]
    holder[key] = value
    try:
        scenario = core.load("#" + fragment_of(json.dumps(data).encode()))
    except InputError as error:
        assert error.field and error.cause
    else:
        assert core.loads(core.to_toml(scenario)) == scenario


@pytest.mark.parametrize("name", ["../catalogue/01-linear", "01-linear", "/etc/passwd", "linear.toml"])
def test_a_catalogue_name_is_never_a_path(name):
    with pytest.raises(InputError, match="The catalogue has no"):
        catalogue.family(name)


GAME = '[game]\nkind = "formula"\npayoffs = ["x", "x0"]\n'


@pytest.mark.parametrize(
    "last", ["", "[game.params]", '[memory]\nkind = "full"', '[[strategies]]\nkind = "ucb"']
)
def test_a_top_level_key_at_the_end_of_a_file_is_not_misread(last):
    with pytest.raises(InputError, match=r"^steps: .* top of the file"):
        core.loads(f"{GAME}{last}\nsteps = 100")


def test_a_param_may_still_be_named_steps():
    used = core.loads(GAME.replace('"x"', '"2steps"') + "params = { steps = 3 }")
    unused = core.loads(GAME + "params = { steps = { value = 3 } }")
    assert used.game.params == unused.game.params and core.loads(core.to_toml(unused)) == unused


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (GAME + '[strategies]\nkind = "greedy"', "double brackets"),
        (GAME.replace('"x"', '"x*log(x)"'), "write xlogx"),
        (GAME.replace('"x"', '"pow(x, 2)"'), "powers as x"),
    ],
)
def test_common_slips_are_told_what_would_work(text, advice):
    with pytest.raises(InputError, match=advice):
        core.loads(text)


@pytest.mark.parametrize(
    "change", [{"\ud800": 1}, {"steps": "\ud800"}, {"title": "\ud800"}, {"memory": {"kind": "\ud800"}}]
)
def test_half_a_character_is_a_clear_error(change):
    with pytest.raises(InputError) as refusal:
        link.from_fragment(fragment_of(json.dumps(core.load("linear").to_data() | change).encode()))
    assert "\ud800" not in str(refusal.value)


def test_the_largest_matrix_is_read_but_a_heap_of_tables_is_not():
    largest = core.load({"game": {"kind": "matrix", "matrix": [[0.5] * limits.ARMS] * limits.ARMS}})
    assert core.loads(core.to_toml(largest)) == largest
    with pytest.raises(InputError, match="too many parts"):
        core.loads("".join(f"[{n}.a.a]\n" for n in range(10_001)))


def test_a_link_by_a_familys_name_keeps_its_meaning():
    for name, address in map(str.split, (STORED / "families.txt").read_text().splitlines()):
        assert catalogue.family(name).replace(title="", description="") == core.load(address), name


# Saved by the first release, each as a file and as a link, with its payoffs at shares in the ratio 1 : 2 : ….
SPELLINGS = json.loads((STORED / "spellings.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("saved", SPELLINGS, ids=range(len(SPELLINGS)))
def test_what_the_first_release_saved_has_the_payoffs_that_it_computed(saved):
    scenario = core.loads(saved["file"])
    assert link.from_fragment(saved["link"]) == scenario == core.load(scenario.to_data())
    ratio = np.arange(1, scenario.game.arm_count + 1)
    assert build_game(scenario.game).payoffs(ratio / ratio.sum()) == pytest.approx(
        saved["payoffs"], rel=1e-14
    )


def test_noise_and_rules_are_stored_but_leave_other_scenarios_as_the_first_release_reads_them():
    rule = core.load("linear").replace(strategies=[{"kind": "learned_marginal"}]).strategies[0].as_rule()
    scenario = core.load("linear").replace(noise={"kind": "gaussian", "sd": 0.25}, strategies=[rule])
    for opened in (core.loads(core.to_toml(scenario)), link.from_fragment(link.to_fragment(scenario))):
        assert opened == scenario and list(opened.strategies[0].state) == list(rule.state)
    for address in LINKS:
        stored = json.loads(zlib.decompress(base64.urlsafe_b64decode(address.partition("#v1.")[2] + "==")))
        assert holds(stored, link.data_in(link.to_fragment(core.load(address))))


OLD_FORMULAS = {"x0(1 - x1)": 0.5625, "2(x1)": 0.5, "a (0) + x0(2)": 1.5, "max(x,0,5)": 5, "log10(1 + x)": 5}


@pytest.mark.parametrize("formula", [*OLD_FORMULAS, "x(3)"])
def test_a_stored_formula_keeps_the_value_that_the_first_release_gave_it(formula):
    game = {"kind": "formula", "payoffs": [formula, "0"], "params": {"a": 2, "log10": 4}}
    by_hand = {"version": 1, "game": game}
    saved = by_hand | {"strategies": [{"kind": "greedy", "id": "greedy"}]}
    opened = [core.load("#" + fragment_of(json.dumps(saved).encode())), core.loads(tomli_w.dumps(saved))]
    if formula in OLD_FORMULAS:
        opened.append(core.loads(tomli_w.dumps(by_hand)))
    else:
        with pytest.raises(InputError, match="looks like an index"):
            core.loads(tomli_w.dumps(by_hand))
    for scenario in opened:
        assert build_game(scenario.game).payoffs(np.array([0.75, 0.25]))[0] == OLD_FORMULAS.get(formula, 0.75)
        assert core.load(scenario.to_data()) == scenario


def test_a_link_survives_markdown_and_an_older_one_may_have_lost_its_last_underscore():
    linear, endangered = core.load("linear"), 0
    for seed in range(600):
        scenario = linear.replace(seed=seed, title="x" * (seed % 7))
        fragment = link.to_fragment(scenario)
        assert fragment[-1].isalnum() and "_-" not in fragment
        if (older := unquote(fragment)) != fragment:
            endangered += older.endswith("_")
            assert link.from_fragment(fragment) == link.from_fragment(older.removesuffix("_")) == scenario
    assert endangered
