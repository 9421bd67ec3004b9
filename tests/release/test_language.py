import re
import subprocess
import sys
from collections import defaultdict
from string import Formatter

import numpy as np
import pytest
from fontTools.ttLib import TTFont

from game.errors import LivelineError
from game.kinematics.trajectory import standing
from game.language.catalogue import catalogue_of, sections_of
from game.language.choice import Language, system_language
from game.language.phrases import Verbatim, say, translated
from game.planning.planner import plan
from game.safety.monitor import Monitor
from game.safety.worksite import Worksite
from game.scenario.files import shipped
from game.scenario.loading import load_scenario
from game.ur.protocol import RobotMode, SafetyMode
from game.view.actions import Page, View
from game.view.fonts import SIMPLIFIED, WIDE, Font, chinese_file, latin_file
from game.view.lettering import width_of, wrapped
from game.view.replay.requests import Topic
from game.view.wording import spoken
from tests.release.phrases import untranslated

SECTIONS = sections_of(Language.CHINESE)
ENTRIES = [pair for section in SECTIONS.values() for pair in section.items()]


def english_in(text):
    return set(re.findall("[A-Za-z]{2,}", text)) - {"mm", "kg", "kV", "ms"}


def fields(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def test_every_phrase_that_can_reach_the_screen_has_chinese():
    assert untranslated() == []


def test_a_translation_keeps_its_fields_and_is_given_only_once():
    assert [english for english, own in ENTRIES if fields(english) != fields(own)] == []
    given = defaultdict(set)
    for english, own in ENTRIES:
        given[english].add(own)
    assert {english: own for english, own in given.items() if len(own) > 1} == {}


def test_the_fonts_have_every_letter():
    letters = {letter for pair in ENTRIES for text in pair for letter in text}
    wide = {letter for letter in letters if re.match(f"[{WIDE}]", letter)}
    assert len(wide) > 500
    chinese = TTFont(chinese_file(), fontNumber=SIMPLIFIED, lazy=True)
    assert chinese["name"].getDebugName(1).endswith("SC")
    for needed, face in [(wide, chinese), *((letters - wide, TTFont(latin_file(font))) for font in Font)]:
        assert needed - set(map(chr, face.getBestCmap())) == set()


def test_every_message_is_found_again_once_its_fields_are_filled(chinese):
    for english, own in SECTIONS["messages"].items():
        parsed = list(Formatter().parse(english))
        values = {name: f"{k + 3}" if spec or kept else "crossarm" for k, (_, name, spec, kept) in enumerate(parsed)}
        message = "".join(literal + (values[name] if name else "") for literal, name, _, _ in parsed)
        expected = own.format(**{name: values[name].replace("crossarm", "横担") for name in fields(english)})
        assert translated(message) == expected, english


def test_every_name_in_the_shipped_scenarios_and_every_mode_has_chinese(chinese):
    names = {*(view.capitalize() for view in View), *Page, *map(spoken, Topic)}
    names |= {spoken(mode.name) for mode in (*RobotMode, *SafetyMode)} | {mode.name for mode in SafetyMode}
    for name in shipped("scenarios"):
        site = Worksite(load_scenario(name))
        inventory = site.scenario.inventory
        names |= {*inventory.part_names(), *inventory.seats, *inventory.places, site.scenario.rules.name}
        names |= {text for solid in site.solids for text in (solid.part, solid.link) if text}
    assert not (lacking := sorted(name for name in names if english_in(translated(name)))), " ".join(lacking)


def test_real_hazards_and_refusals_are_wholly_translated_and_keep_their_numbers(chinese):
    site, random, texts = Worksite.load("arrester"), np.random.default_rng(7), set()
    for q in site.start + random.uniform(-2.5, 2.5, (300, 12)):
        texts |= {str(event) for event in Monitor(site).follow(standing(q))}
    with pytest.raises(LivelineError) as refusal:
        plan(site, site.start, site.start + 20)
    texts.add(f"Stopped: {refusal.value}")
    assert {"breach", "collision", "contact", "limit"} <= set(re.findall(r"(\w+):", " ".join(texts)))
    for text in texts:
        assert not english_in(translated(text)), text
        assert set(re.findall(r"[\d.]+(?= mm)", text)) == set(re.findall(r"[\d.]+(?= mm)", translated(text)))


def test_a_message_names_the_right_things_in_the_right_places(chinese):
    text = "Stopped: breach: left arm's wrist_2 is 310 mm from next-insulator-b where 400 mm is required, 90 mm short"
    assert translated(text) == "已停止：安全距离不足：左臂腕部2距后一基B相绝缘子 310 mm，要求 400 mm，差 90 mm"  # noqa: RUF001
    assert translated("the right arm's right-gripper must keep clear of pole") == "右臂夹爪不得触及电杆"
    assert translated("line-cover is fitted over wire-a, my-stud") == "导线遮蔽罩已遮蔽A相导线、my-stud"


@pytest.mark.parametrize(
    "text", ["The lid and the pole", "my-bracket-a", "{left}", "", "学员甲", "a, " * 5000, "on " * 199]
)
def test_someones_own_words_stay_as_they_are(chinese, text):
    assert translated(text) == text
    assert say("Next: {step}", step=text).endswith(text)


def test_a_name_that_happens_to_be_one_of_our_words_is_kept(chinese):
    assert say("Next: {step}", step=Verbatim("Mark")).endswith("Mark")
    assert catalogue_of(Language.CHINESE).phrase("Mark") != "Mark"


def test_chinese_fills_its_lines_and_leaves_no_mark_or_unit_dangling():
    for text in (own for own in SECTIONS["scenarios"].values() if len(own) > 20):
        for width in range(120, 300, 23):
            lines = wrapped(text, width, 20)
            assert "".join(lines).replace(" ", "") == text.replace(" ", "")
            assert all(width_of(line) <= width + 0.5 for line in lines)
            assert all(width_of(line) > width - 75 for line in lines[:-1])
            assert not any(re.match("[。、”\uff0c\uff1b\uff1a\uff09]|m\\b", line) for line in lines), lines


@pytest.mark.parametrize(
    ("variables", "locale", "expected"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "C", "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "en_GB.UTF-8"}, "C", "en"),
        ({"LANG": "de_DE.UTF-8"}, "C", "en"),
        ({"LANG": "en_US.UTF-8", "LIVELINE_LANGUAGE": "zh"}, "C", "zh"),
        ({}, "Chinese (Simplified)_China.936", "zh"),
        ({}, "English_United States.1252", "en"),
    ],
)
def test_the_language_follows_the_system(monkeypatch, variables, locale, expected):
    monkeypatch.setattr("os.environ", variables)
    monkeypatch.setattr("locale.setlocale", lambda _: locale)
    found = system_language()
    monkeypatch.undo()
    assert found == expected


def test_english_reads_neither_the_catalogue_nor_the_chinese_font():
    code = (
        "from game.view import fonts, lettering, wording; from game.language.catalogue import catalogue_of\n"
        "lettering.width_of(wording.say('Next: {step}', step=wording.sentence('left')) + '°▶')\n"
        "assert catalogue_of.cache_info().misses == fonts._chinese.cache_info().misses == 0"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
