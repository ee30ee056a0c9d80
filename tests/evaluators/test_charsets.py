from pathlib import Path

import pytest

from evaluators.errors import ArenaError
from evaluators.reading.charsets import decode

FILE = Path("a.csv")
HEADER = "picture,question,answer\r\n"
JAPANESE = (
    HEADER + "a.png,これは何？,猫\r\n",
    HEADER + "a.png,これはなんですか？,りんご\r\n",
    HEADER + "a.png,What is the city?,東京\r\n",
    "画像,質問,正解\r\na.png,How many?,3\r\n",
    "model_a,model_b,winner,judge\r\nllava,gpt-4o,tie,佐藤\r\nllava,gpt-4o,tie,田中\r\n",
    HEADER + "a.png,What is on the left?,a cat\r\n" * 3000 + "b.png,猫は何匹いますか？,三\r\n",
)
WESTERN = ("What’s the temperature?,25°C", "Price?,£3.50", "Où est l’église ?,à São Paulo", "Größe?,5 m²")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_always_read(encoding, caplog):
    texts = [*JAPANESE, *(f"{HEADER}a.png,{row}\r\n" for row in WESTERN)]
    assert [decode(text.encode(encoding), FILE) for text in texts] == texts
    assert not caplog.text


@pytest.mark.parametrize(
    "text", ["", "BMI,名前\n", f"{HEADER}\x1b[2J\x07,\x1a", "a cat\n" * 40_000 + "é"], ids=len
)
def test_utf_8_that_looks_like_something_else_is_read(text):
    assert decode(text.encode(), FILE) == text


@pytest.mark.parametrize(
    ("row", "encoding"),
    [
        ("これは何？,猫", "cp932"),
        ("①番の髙さは？,㈱山田", "cp932"),
        ("看板には何と書いてありますか,営業中", "cp932"),
        ("看板には何と書いてありますか,営業中", "euc-jp"),
    ],
)
def test_a_japanese_sentence_is_enough_and_the_guess_is_told(row, encoding, caplog):
    assert decode(f"{HEADER}a.png,{row}\r\n".encode(encoding), FILE) == f"{HEADER}a.png,{row}\r\n"
    assert "--encoding" in caplog.text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp932") for text in JAPANESE),
        *((f"{HEADER}a.png,{row}\r\n", "cp1252") for row in WESTERN),
        *((f"{HEADER}a.png,What?,{word}", "cp1252") for word in ("it’s", "café", "5 µm", "20°", "“Stop”")),
        *(
            (f"{HEADER}a.png,What?,{word}", "cp932")
            for word in ("猫", "犬", "三", "山", "髙橋", "しばらく", "Tシャツ", "ｶﾞｽ")
        ),
        (f"{HEADER}a.png,What is the city?,東京", "euc-jp"),
        (f"{HEADER}a.png,这是什么？,一只猫", "gbk"),
        (f"{HEADER}a.png,이것은 무엇입니까?,고양이", "cp949"),
        (f"{HEADER}a.png,Co to jest?,żółty łoś", "cp1250"),
    ],
    ids=lambda value: value[-12:],
)
def test_other_text_is_read_rightly_or_refused_until_its_encoding_is_named(text, encoding):
    data = text.encode(encoding)
    assert decode(data, FILE, encoding) == text
    try:
        read = decode(data, FILE)
    except ArenaError as error:
        refusal = str(error)
        assert "a.csv" in refusal and "--encoding" in refusal
    else:
        assert read == text


def test_a_picture_is_not_text():
    with pytest.raises(ArenaError, match="is unclear"):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), FILE)


@pytest.mark.parametrize(
    ("encoding", "said"),
    [("utf-8", "not utf-8 text.*--encoding"), ("utf-9", "not the name"), ("hex", "not the")],
)
def test_a_wrong_encoding_is_named(encoding, said):
    with pytest.raises(ArenaError, match=said):
        decode(b"caf\xe9", FILE, encoding)
