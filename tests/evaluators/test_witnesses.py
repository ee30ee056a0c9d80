"""The witnesses' logic, on scripted scores and readings."""

import pytest

from evaluators.claims import english, japanese
from evaluators.claims.grammar import Claim
from evaluators.claims.places import known_places
from evaluators.verification.witnesses.names import Names
from evaluators.verification.witnesses.senses import WHOLE, Line
from evaluators.verification.witnesses.sides import Sides
from evaluators.verification.witnesses.terms import Terms
from evaluators.verification.witnesses.writing import Writing

EN, JA = english.GRAMMAR, japanese.GRAMMAR


def claim(kind, subject, value=""):
    return Claim(kind, (0, 1), ((0, 1),), subject, value, "")


def names(scores, *subjects, grammar=EN, in_parts=None):
    def match(texts, part):
        given = in_parts if in_parts and part != WHOLE else scores
        return [given.get(text, -10) for text in texts]

    return Names("siglip2", match, known_places()).evidence([claim("name", s) for s in subjects], grammar)


@pytest.mark.parametrize(
    ("written", "grammar", "better"),
    [
        ("Eiffel Tower", EN, "Tokyo Tower"),
        ("エッフェル塔", JA, "東京タワー"),
        ("Paris", EN, "Tokyo"),
        ("フランス", JA, "日本"),
        ("Mont Blanc", EN, None),
        ("Blackpool Tower", EN, None),
    ],
)
def test_a_wrong_name_is_corrected_at_its_own_level_if_listed(written, grammar, better):
    [probe] = names({"Tokyo Tower": 3}, written, grammar=grammar)
    assert probe.agreement < 0.01
    assert probe.better == better


def test_agreement_is_the_sigmoid_of_the_lead():
    [probe] = names({"Tokyo Tower": 3, "Eiffel Tower": 2}, "Tokyo Tower")
    assert probe.agreement == pytest.approx(0.7311, abs=1e-4)


@pytest.mark.parametrize("true", ["London", "United Kingdom", "London Eye"])
def test_what_holds_a_place_or_shares_its_view_is_no_rival(true):
    [probe] = names({"Big Ben": 4, "London Eye": -2}, true)
    assert probe.agreement > 0.9
    assert probe.better is None


def test_a_city_does_not_vouch_for_a_sight_that_is_not_seen():
    [probe] = names({"Paris": 2, "Lyon": -3}, "Eiffel Tower")
    assert probe.agreement < 0.5


def test_several_names_may_all_be_true():
    probes = names({"Tokyo Tower": 4, "Tokyo Skytree": -1}, "Tokyo Tower", "Tokyo Skytree")
    assert [(each.agreement > 0.9, each.better) for each in probes] == [(True, None)] * 2


def test_no_correction_unless_one_rival_is_clear():
    assert names({"Tokyo Tower": 3, "Eiffel Tower": 1}, "Eiffel Tower")[0].better is None
    assert names({"Tokyo Tower": 3, "Kyoto Tower": 2.5}, "Eiffel Tower")[0].better is None
    assert names({"Tokyo Tower": 3}, "Rainbow Bridge", in_parts={"Rainbow Bridge": 1})[0].better is None


def test_a_picture_of_nowhere_neither_supports_nor_refutes():
    assert names({"London": -1}, "London", "Paris", "Blackpool") == [None] * 3


def test_an_unlisted_name_is_not_scored_on_a_person():
    assert names({"Jane Doe": 5, "a photo of a woman.": -3}, "Jane Doe") == [None]
    assert names({"Blackpool": 5}, "Blackpool")[0].agreement > 0.99


def sides(left, right, *said, left_corner=None):
    def match(texts, part):
        if part[2] < 1:
            return [left_corner if left_corner is not None and part[1] > 0 else left]
        return [right if part[0] > 0 else max(left, right)]

    return Sides("siglip2", match, known_places()).evidence([claim("position", "dog", s) for s in said], EN)


def test_a_side_is_corrected_only_where_the_thing_is_clearly_on_the_other_alone():
    assert sides(-9, -2, "left")[0].better == "right"
    assert sides(-2, -9, "right")[0].better == "left"
    assert sides(-9, -2, "right")[0].agreement > 0.99
    assert sides(-3, -2, "left")[0].better is None
    assert sides(-15, -9, "left")[0].better is None
    assert sides(-9, -2, "left", left_corner=-3)[0].better is None
    assert sides(-9, -2, "left", "right")[0].better is None


def lines(*texts, confidence=1.0, height=0.08):
    return [Line(t, confidence, (0.1, n / 10, 0.9, n / 10 + height)) for n, t in enumerate(texts)]


def reading(read, words):
    return Writing("ocr", lambda: read).evidence([claim("writing", "sign", words)], EN)[0]


@pytest.mark.parametrize(
    ("read", "words"),
    [
        (lines("NO", "PARKING!"), "No parking"),
        (lines("Ｇａｔｅ　１２ is open"), "gate 12"),
        (lines("28JULY"), "July"),
        (lines("これは燃えるごみです"), "燃えるゴミ"),
        ([*lines("資源"), Line("本体", 1, (0, 0.05, 0.05, 0.1)), lines("", "プラ")[1]], "資源プラ"),
    ],
)
def test_writing_is_found_whatever_its_case_width_and_lines(read, words):
    assert reading(read, words).agreement > 0.9


@pytest.mark.parametrize(
    ("read", "words", "better"),
    [
        (lines("STOP"), "Yield", "STOP"),
        (lines("18:24", "Harbour"), "18:25", "18:24"),
        (lines("HIGH STREET", "Library"), "Main Street", "HIGH STREET"),
        (lines("STOP", confidence=0.7), "Yield", None),
        (lines("Photo by Ann", height=0.02), "Open", None),
        (lines("CENTLEMEN"), "Gentlemen", None),
        (lines("STOP"), "Stop all way", None),
        (lines("SCARF"), "car", None),
    ],
)
def test_writing_is_corrected_only_where_ocr_cannot_have_slipped(read, words, better):
    probe = reading(read, words)
    assert probe.agreement < 0.5
    assert probe.better == better


def test_nothing_is_said_of_unread_or_translated_writing():
    assert reading([], "Stop") is None
    assert reading(lines("止まれ"), "Stop") is None
    assert reading(lines("STOP"), "...") is None


def terms(read, grammar, *subjects):
    probes = Terms("ocr", lambda: read, lambda: True).evidence(
        [claim("object", s) for s in subjects], grammar
    )
    return [probe.agreement if probe else "no diagram" for probe in probes]


def test_a_diagram_has_a_term_or_lacks_it():
    leaflet = lines("ラベルをはがす", *["燃えるごみ"] * 8)
    assert terms(leaflet, JA, "ラベル", "ペットボトル") == [1, 0]
    assert terms(leaflet, EN, "label") == [None]
    assert terms(lines("Caps", *["Batteries"] * 8), EN, "bottle cap", "battery", "bat") == [1, 1, 0]
    assert terms(lines("Caps"), EN, "cap") == ["no diagram"]


def test_a_photograph_is_not_read_for_terms():
    witness = Terms("ocr", lambda: pytest.fail("it was read"), lambda: False)
    assert witness.evidence([claim("object", "dog")], EN) == [None]
