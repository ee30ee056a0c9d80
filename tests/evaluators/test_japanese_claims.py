import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluators.claims import japanese_parse
from evaluators.claims.japanese import GRAMMAR as JA


def keys(text, *kinds):
    return {c.key for c in JA.claims(text) if c.kind in kinds or (not kinds and c.kind != "statement")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("猫がいますが犬はいません。", "object/猫/ denial/犬/"),
        ("この画像に猫や犬は写っていません。", "denial/猫/ denial/犬/"),
        ("東京タワーは写っていません。", "denial/東京タワー/name"),
        (
            "港に3隻の船と赤い灯台があります。",
            "object/港/ object/船/ count/船/3 object/灯台/ attribute/灯台/red",
        ),
        ("白い猫が十二匹います。", "object/猫/ attribute/猫/white count/白い猫/12"),
        ("空は青く、車は緑色です。", "object/空/ attribute/空/blue object/車/ attribute/車/green"),
        ("男性が傘を持っています。", "object/男性/ object/傘/ action/男性/傘を持っている"),
        ("机の上に本があります。", "object/机/ object/本/ position/本/机の上"),
        ("これはパリのエッフェル塔です。", "name/パリ/ name/エッフェル塔/"),
        ("山田太郎が写っています。", "name/山田太郎/person"),
        ("看板には「止まれ」と書かれています。", "object/看板/ writing/看板/止まれ"),
        ("ペットボトルとして出します。", "object/ペットボトル/"),
        ("ペットボトルとして出してください。", "object/ペットボトル/"),
        ("帽子をかぶっていない男性がいます。", "object/男性/"),
        ("熊のぬいぐるみがあります。", "object/ぬいぐるみ/"),
        ("髪の長い女性がいます。", "object/髪/ object/女性/"),
        ("赤と白の旗があります。", "object/旗/"),
        ("野菜の天ぷらが4つあります。", "object/野菜/ object/天ぷら/"),
        ("机は木製です。", "object/机/ attribute/机/木製"),
        ("手前に3匹、奥に4匹の犬がいます。", "object/犬/"),
        ("犬が約10匹います。", "object/犬/"),
        ("犬が2、3匹います。", "object/犬/"),
        ("手前に犬が1匹、奥に犬が2匹います。", "object/犬/"),
    ],
)
def test_claims(text, expected):
    assert keys(text) == set(expected.split())


@pytest.mark.parametrize(
    "text",
    [
        "可能性が高いです。",
        "敬意を表しています。",
        "利便性があります。",
        "東京タワーではありません。",
        "机の上に猫はいません。",
        "白い猫はいません。",
        "猫がいないわけではありません。",
        "猫がいるかもしれません。",
        "おそらく京都です。",
        "猫は何匹いますか？",
        "もし犬がいれば、猫は逃げます。",
        "通常、鳥居は神社の入口にあります。",
        "傘を持っていくといいでしょう。",
        "傘を持っていってください。",
        "これは「希望」という作品です。",
        "これはトヨタです。",
    ],
)
def test_what_says_nothing_of_the_picture_makes_no_claim(text):
    assert JA.claims(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("東京タワーは画像の左側にあります。", "東京タワー/left"),
        ("写真の右端に大きくて赤い車が止まっています。", "車/right"),
        ("右の男性は笑っています。", "男性/right"),
        ("左に猫、右に犬がいます。", "猫/left 犬/right"),
        ("猫は左、犬は右にいます。", "猫/left 犬/right"),
        ("東京タワーです。右側にあります。", "東京タワー/right"),
        ("犬の左に猫がいます。", "猫/犬の左"),
        ("猫はその右側にいます。", ""),
        ("猫と犬がいます。右側にいます。", ""),
        ("車が右に曲がっています。", ""),
        ("男性は右手に傘を持っています。", ""),
    ],
)
def test_a_side_is_one_of_the_picture(text, expected):
    assert keys(text, "position") == {f"position/{each}" for each in expected.split()}


def test_each_sentence_is_a_statement():
    text = "猫がいます。\n- **犬**が走っています"
    statements = [text[slice(*claim.span)] for claim in JA.claims(text) if claim.kind == "statement"]
    assert statements == ["猫がいます。", "犬**が走っています"]


@pytest.mark.parametrize("loop", ["赤い猫がいます。", "猫と", "猫、", "あ"])
def test_a_loop_is_parsed_once(loop):
    before = japanese_parse.parse.cache_info().misses
    JA.claims(loop * (20_000 // len(loop)))
    assert japanese_parse.parse.cache_info().misses - before <= 2


def test_threads_share_the_parser():
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda number: keys(f"羊が{number}頭います。", "count"), range(2, 14))
    assert list(found) == [{f"count/羊/{number}"} for number in range(2, 14)]


def test_words_do_not_load_the_parser():
    code = "from evaluators.claims.japanese import GRAMMAR as g; g.content_words('猫'); import sys; "
    subprocess.run([sys.executable, "-c", code + "sys.exit('spacy' in sys.modules)"], check=True)


PARTS = (
    "猫 犬 と の が は に 赤い 3匹 左 上 東京 います いません 寝て です 「 」 と書かれた 。 、 （ ） ** 𠮷"
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PARTS.split(), " ", "\0", "\ud800", "　"]), max_size=14).map("".join))
def test_any_text_gives_places_and_edits_within_it(text):
    for claim in JA.claims_in_prose(text):
        assert 0 <= claim.span[0] <= claim.focus[0][0] < claim.focus[-1][1] <= claim.span[1] <= len(text)
        edits = JA.removal(text, claim)
        assert edits
        assert all(0 <= edit.start < edit.end <= len(text) for edit in edits)
        JA.in_english(claim)
