import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.choices.chat import find_codes
from core.choices.codes import PULLS, SITTINGS, game_mark, read_code, write_code
from core.choices.reader import read_choices
from core.scenario import catalogue, link

HARVARD = core.load("harvard")
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE = write_code(HARVARD, [0, 1, 1, 0, 0] * 20, 12345)
OTHER = write_code(HARVARD, [1, 1, 0], 7)


def test_a_code_of_version_1_always_reads():
    game = core.load({"game": {"kind": "formula", "payoffs": ["a*x1", "3(1 - x1)"], "params": {"a": 1}}})
    code = "BANDIT1J8HM00111QE58SV"
    assert write_code(game, [1, 0, 1, 1, 1, 0, 1, 1, 1, 0], 33) == code
    assert read_code(code).plays(2) == [1, 0, 1, 1, 1, 0, 1, 1, 1, 0]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(["harvard", "braess", "cafes"]), st.integers(0, SITTINGS - 1), st.data())
def test_plays_come_back_from_their_code(name, sitting, data):
    scenario = core.load(name)
    arms = scenario.game.arm_count
    plays = data.draw(st.lists(st.integers(0, arms - 1), min_size=1, max_size=200))
    code = write_code(scenario, plays, sitting)
    assert re.fullmatch("[0-9A-Z]+", code)
    assert read_code(code).plays(arms) == read_code(code.lower()).plays(arms) == plays


def test_codes_are_short_and_the_longest_reads():
    assert len(CODE) == 40
    assert read_code(write_code(core.load("cafes"), [5] * PULLS, 0)).plays(6) == [5] * PULLS


def test_every_cut_typo_and_swap_is_caught():
    places = range(len(CODE))
    damaged = {CODE[:i] for i in places} | {CODE[:i] + CODE[i + 1 :] for i in places}
    damaged |= {CODE[:i] + letter + CODE[i + 1 :] for i in places for letter in ALPHABET + "U"}
    damaged |= {CODE[:i] + CODE[i + 1] + CODE[i] + CODE[i + 2 :] for i in places[:-1]}
    for word in damaged - {CODE}:
        with pytest.raises(core.InputError, match="mistyped"):
            read_code(word)


def test_letters_that_look_like_digits_are_read_as_digits():
    assert read_code(OTHER[:7] + OTHER[7:].replace("0", "O").replace("1", "l")) == read_code(OTHER)


def test_the_mark_follows_the_rewards_and_nothing_else():
    families = [core.load(name) for name in catalogue.names()]
    assert len({game_mark(family) for family in families}) == len(families)
    for family in families:
        assert game_mark(link.from_fragment(link.to_fragment(family))) == game_mark(family)
    renamed = HARVARD.replace(
        title="x", steps=5, seed=9, start=[0.5, 0.5], game={**dict(HARVARD.game), "arms": "a, b"}
    )
    assert game_mark(renamed) == game_mark(HARVARD)
    for change in ({"t": 1.01}, {"memory.size": 11}, {"start.0": 0.4}):
        assert game_mark(core.with_numbers(HARVARD, change)) != game_mark(HARVARD)


@pytest.mark.parametrize(
    "message",
    [
        "10:02:11 From Ana Lopez to Everyone:\n\t{}",
        "10:02:11\t From  Ana Lopez : {}",
        "2027-01-02 10:02:11 From Ana Lopez To Everyone: here it is {} !",
        "[02/01/2027, 10:02:11] Ana Lopez: {}",
        "1/2/27, 10:02\u202fAM - Ana Lopez: my code: *{}*",
        "Ana Lopez  10:02 AM\nhere is mine: `{}`",
        "Ana Lopez — Today at 10:02\n_{}_",
        "[10:02] Ana Lopez\nthat was hard\n{}",
        "Ana Lopez\n10:02 AM\n{}",
        "Ana Lopez\r\n{}",
        "Ana Lopez: {}",
        "Ana Lopez {}",
        '1/2/2027 10:02:11,"Ana Lopez",{}',
    ],
)
def test_the_sender_is_found_in_each_layout_of_chat(message):
    chat = message.format(CODE) + "\n" + message.replace("Ana Lopez", "Bo").format(OTHER)
    assert [found[1:] for found in find_codes(chat)] == [("Ana Lopez", CODE), ("Bo", OTHER)]


def test_a_chat_says_what_it_skipped():
    twin = write_code(HARVARD, [1, 1, 0], 8)
    elsewhere = write_code(core.load("linear"), [1], 1)
    chat = f"Ana: {CODE[:20]}\u200b{CODE[20:]}\nBo: {OTHER}\n{twin}\n"
    chat += f"Cy: {CODE[:-3]}\nDi: {elsewhere}\nBo: {OTHER}\nEd: {CODE[2:]}"
    choices = read_choices(HARVARD, [("chat", chat)])
    assert {name: len(plays) for name, plays in choices.players.items()} == {
        "Ana": 100,
        "Bo": 3,
        "Player 0008": 3,
    }
    assert choices.notes == [
        "chat: Skipped 1 code from another game, “The paper's example”.",
        "chat: Skipped 1 repeat of a code.",
        "chat: The code on line 4, from “Cy”, is cut off or mistyped, and was skipped.",
        "chat: The code on line 7, from “Ed”, is cut off or mistyped, and was skipped.",
    ]


def test_codes_of_another_game_alone_are_an_error_that_names_it():
    assert "The Harvard game" in str(read_choices(core.load("linear"), [("chat", CODE)]).problem)


def test_a_later_format_is_not_misread():
    assert "later format" in str(
        read_choices(HARVARD, [("chat", CODE.replace("BANDIT1", "BANDIT2"))]).problem
    )


def test_a_chat_is_told_from_a_table_by_its_intact_codes():
    assert list(read_choices(HARVARD, [("chat", f"ready, play\nAna: {CODE}")]).players) == ["Ana"]
    assert list(read_choices(HARVARD, [("table", "name,choice\nbandit12345,0")]).players) == ["bandit12345"]
