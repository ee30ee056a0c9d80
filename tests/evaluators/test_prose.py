import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.claims.english import GRAMMAR as EN
from evaluators.claims.japanese import GRAMMAR as JA
from evaluators.claims.prose import before_the_cut, prose_lines

ENGLISH = """Here's a breakdown of the picture:

**Main Subject:**
* There are **three** boats beside a **red** lighthouse.

## Harbour Life
* No people
* A _wooden_ bench
2. Two [gulls](https://example.org/bird)

Table Columns
=====
| Vehicle | Position |
|---|---|
| A `van` | left |

**Color Palette:** muted"""
JAPANESE = """### 概要
港に**3隻**の船と**赤い**灯台があります。

### 主な要素
- **被写体**: 白いカモメ
- **色調**: 落ち着いています"""


def keys(claims):
    return {claim.key for claim in claims if claim.kind in ("object", "count", "attribute")}


def test_english_claims_through_markdown():
    assert keys(EN.claims(ENGLISH)) == {
        *("object/boat/", "count/boat/3", "object/lighthouse/", "attribute/lighthouse/red"),
        *("object/bench/", "attribute/bench/wooden", "object/gull/", "count/gull/2", "object/van/"),
    }
    assert [ENGLISH[slice(*c.focus[0])] for c in EN.claims(ENGLISH) if c.kind == "count"] == ["three", "Two"]


def test_headings_and_labels_are_no_statements():
    statements = [claim.subject for claim in EN.claims(ENGLISH) if claim.kind == "statement"]
    assert statements[:3] == ["There are three boats beside a red lighthouse.", "A wooden bench", "Two gulls"]


def test_japanese_claims_through_markdown():
    assert keys(JA.claims(JAPANESE)) == {
        *("object/港/", "object/船/", "count/船/3", "object/灯台/", "attribute/灯台/red"),
        *("object/カモメ/", "attribute/カモメ/white"),
    }


@pytest.mark.parametrize(
    "text", ["**There is a boat.**", "- **A boat**", "It shows the following boat types:"]
)
def test_emphasis_or_a_colon_alone_makes_no_heading(text):
    assert "object/boat/" in {claim.key for claim in EN.claims(text)}


@given(st.text("*_`#-|:[]()>1. ab猫\n\r", max_size=40))
def test_every_character_keeps_its_place(text):
    places = []
    for line in prose_lines(text):
        assert line.text == "".join(text[place] for place in line.places)
        places += line.places
    assert places == sorted(set(places))


@pytest.mark.parametrize(
    ("text", "kept"),
    [("A dog and a red **fire", {"dog"}), ("A dog and a fire.", {"dog", "fire", "A dog and a fire."})],
)
def test_a_phrase_that_the_limit_cut_is_no_claim(text, kept):
    assert {claim.subject for claim in EN.claims(text) if claim.span[1] <= before_the_cut(text)} == kept
