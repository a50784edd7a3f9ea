import csv
import io
import subprocess
import sys

import openpyxl
import pytest

import core
from core.choices.codes import write_code
from core.scenario import link
from tests.choices.cases import CASES, INVESTOR, JSPSYCH, TAKER

RELEASED_CODE = "BANDIT1ZZDV000758YQ9"  # version 1: Take, then Invest, in the Harvard game


def upload(visitor, path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8-sig"))
    chooser = visitor.find_element("#replay-upload input")
    visitor.js("arguments[0].value = ''", chooser)  # the driver adds to the last choice, unlike a person
    chooser.send_keys(str(path))
    visitor.wait_for_contains_text("#replay-loaded", path.name)
    visitor.settle()


def paste(visitor, text):
    visitor.find_element("#replay-paste").click()
    visitor.driver.execute_cdp_cmd("Input.insertText", {"text": text})
    visitor.settle()


def answer(visitor, question, value):
    visitor.choose(f'[data-field="{question}"] select', value)


def averages(visitor):
    rows = visitor.js(
        "return [...document.querySelectorAll('#replay-players tbody tr')].map((row) => row.innerText)"
    )
    return {row.split("\t")[0]: float(row.split("\t")[1].replace("−", "-")) for row in rows}


def test_files_from_the_field_give_the_right_players(visitor, tmp_path):
    visitor.open("class", "harvard")
    for case in CASES:
        visitor.choose("#choose-family", case.family)
        upload(visitor, tmp_path / case.name, case.content)
        for option, value in case.options.items():
            if case is JSPSYCH:
                assert "“task” holds" in visitor.text("#replay-notes") and not averages(visitor)
                answer(visitor, "rows:task", "=bandit")
            else:
                answer(visitor, option, value)
        assert averages(visitor) == pytest.approx(case.averages, abs=1e-4), case.name
        visitor.click("#replay-clear")


def test_an_experiments_file_is_read_once_its_questions_are_answered(visitor, tmp_path):
    visitor.open("class", "harvard")
    rows = "<i>7;MEL;0,5\n" * 100 + "=Zoë;MAX;1\n=Zoë;;1\n=Zoë;MAX;1\n"
    upload(visitor, tmp_path / "study.csv", "Study 1\nvp;key;points\n" + rows)
    assert "which column holds the choices" in visitor.text("#replay-notes")
    answer(visitor, "column", "key")
    assert "may be several people" in visitor.text("#replay-notes")
    answer(visitor, "rows:vp", "apart")
    assert "No arm is called “MAX” or “MEL”" in visitor.text("#replay-notes")
    answer(visitor, "is:MAX", "1")
    answer(visitor, "is:MEL", "0")
    assert "1 row above the headings, 1 row with no choice" in visitor.text("#replay-notes")
    assert "<i>7 0.3517 0.5000" in visitor.text("#replay-players")
    assert "cannot be from this game" in visitor.text("#replay-doubts")
    assert not visitor.serious_violations()

    saved = visitor.download("#replay-download").read_bytes()
    table = list(csv.DictReader(saved.decode("utf-8-sig").splitlines()))
    assert [(row["player"], row["steps"]) for row in table] == [("<i>7", "100"), ("'=Zoë", "2")]
    options = ["--column", "key", "--group", "vp", "--map", "MAX=1,MEL=0", "--out", tmp_path / "out.csv"]
    command = [sys.executable, "-m", "dashboard", "replay", "harvard", tmp_path / "study.csv", *options]
    subprocess.run(command, check=True, capture_output=True)
    assert (tmp_path / "out.csv").read_bytes() == saved

    visitor.click("#replay-clear")
    upload(visitor, tmp_path / "ones.csv", "choice\n1\n1\n")
    assert "from 0 or from 1" in visitor.text("#replay-notes")
    assert not visitor.find_elements("#replay-sentence")
    upload(visitor, tmp_path / "twos.csv", "choice\n2\n1\n")
    assert "“1” as “Take”, “2” as “Invest”" in visitor.text("#replay-notes")


def test_a_workbook_is_filtered_and_sorted(visitor, tmp_path):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["name trial side choice", "Ana 2 L Invest", "Ana 3 R Take", "Ana 1 L Take"]:
        book.active.append(row.split())
    book.save(file)
    visitor.open("class", "harvard")
    upload(visitor, tmp_path / "study.xlsx", file.getvalue())
    assert "may be out of order" in visitor.text("#replay-notes")
    answer(visitor, "order", "trial")
    answer(visitor, "filter", "side")
    answer(visitor, "rows:side", "=L")
    assert averages(visitor) == pytest.approx({"Ana": (2 / 3 + 0.3) / 2}, abs=1e-4)
    (tmp_path / "cut.xlsx").write_bytes(file.getvalue()[:500])
    visitor.find_element("#replay-upload input").send_keys(str(tmp_path / "cut.xlsx"))
    visitor.wait_for_contains_text("#notice", "“cut.xlsx” was not added")
    assert list(averages(visitor)) == ["Ana"]


def test_files_outlast_other_pages_and_a_reload_and_a_corrected_one_replaces_the_old(visitor, tmp_path):
    visitor.open("class", "harvard")
    upload(visitor, tmp_path / "study.csv", "name,key\nAna,Take\nBo,Take\n")
    answer(visitor, "column", "key")
    visitor.click('nav a[data-page=""]')
    visitor.click('nav a[data-page="class"]')
    assert list(averages(visitor)) == ["Ana", "Bo"]
    visitor.click('nav a[data-page=""]')
    visitor.back()
    assert list(averages(visitor)) == ["Ana", "Bo"]
    visitor.reload()
    assert list(averages(visitor)) == ["Ana", "Bo"]
    upload(visitor, tmp_path / "study.csv", "name,key\nAna,Take\nBo,Invest\n")
    visitor.wait_for_contains_text("#replay-players", "0.3333")
    assert averages(visitor) == pytest.approx({"Ana": 2 / 3, "Bo": 1 / 3}, abs=1e-4)
    upload(visitor, tmp_path / "study (1).csv", "name,key\nBo,Take\n")
    assert "Several players are called “Bo”" in visitor.text("#replay-notes")
    visitor.click('[data-file="study.csv"]')
    visitor.reload()
    assert list(averages(visitor)) == ["Bo"]


def test_a_pasted_class_survives_a_reload_and_leads_back_to_its_game(visitor):
    visitor.open("class", "braess")
    visitor.click("#replay-example")
    answer(visitor, "follow", "Simulated 3")
    assert "Simulated 3" in visitor.text(".replay-legend")
    visitor.js("document.getElementById('replay-spread').scrollIntoView()")
    visitor.settle()
    (dots,) = (trace for trace in visitor.figure("replay-spread") if trace["name"] == "Players")
    assert len(dots["x"]) == 12
    visitor.reload()
    assert "12 players" in visitor.text("#replay-sentence")
    visitor.choose("#choose-family", "pigou")
    assert "12 codes from another game, “Braess's paradox”" in visitor.text("#replay-notes")
    visitor.click("#command-present")
    visitor.click("#command-start-presenting")
    assert "Pigou" in visitor.text("#replay-game")
    visitor.click("#replay-offers a")
    assert "Braess" in visitor.text("#replay-game") and "12 players" in visitor.text("#replay-sentence")


def test_a_chat_credits_the_nicknames_in_its_codes_and_nothing_around_them(visitor):
    ana, bo = (
        write_code(core.load("harvard"), [arm] * 3, arm, name) for arm, name in enumerate(["Ana", "Bo"])
    )
    visitor.open("class", "harvard")
    paste(visitor, f"{ana[:20]}… by Cy\nok\n{ana}\nBo\n{bo}\nAna\nDi: {RELEASED_CODE}")
    assert averages(visitor) == pytest.approx(
        {"Ana": TAKER, "Bo": INVESTOR, "Player 0007": 29 / 60}, abs=1e-4
    )
    assert visitor.text("#replay-notes") == ""


def test_a_changed_game_is_found_in_the_chats_link_or_in_this_browser(visitor):
    changed = [core.with_numbers(core.load("harvard"), {"t": t}) for t in (1.5, 2)]
    visitor.open("play", changed[0], mystery=5)
    visitor.open("class", "linear")
    paste(visitor, write_code(changed[0], [0], 1, "Ana"))
    visitor.click("#replay-remembered a")
    assert "t = 1.5" in visitor.text("#replay-game")
    assert averages(visitor) == pytest.approx({"Ana": 2.5 / 3}, abs=1e-4)
    visitor.click("#replay-clear")
    address = f"https://example.org/play?mystery=5#{link.to_fragment(changed[1])}"
    paste(visitor, f"Teacher: {address}\n{write_code(changed[1], [0], 1, 'Bo')}")
    visitor.click("#replay-offers a")
    assert averages(visitor) == pytest.approx({"Bo": 1}, abs=1e-4)
