import pytest

from evaluators.errors import ArenaError
from evaluators.reading.charsets import decode, decode_file, saved_as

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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932"])
def test_japanese_tables_as_they_are_saved(encoding):
    assert [decode(text.encode(encoding)) for text in JAPANESE] == list(JAPANESE)


@pytest.mark.parametrize(
    ("row", "encoding"),
    [
        *((row, encoding) for row in WESTERN for encoding in ("cp1252", "utf-8")),
        ("看板には何と書いてありますか,営業中", "euc-jp"),
        *((f"What?,{word}", "cp932") for word in ("猫", "犬", "三", "山", "髙橋", "しばらく", "Tシャツ")),
        *((f"What?,{word}", "cp1252") for word in ("it’s", "café", "5 µm", "20°", "“Stop”")),
        ("①番の髙さは？,㈱山田", "cp932"),
        ("\x1b[2J\x07,\x1a", "utf-8"),
    ],
)
def test_other_tables(row, encoding):
    assert decode(f"{HEADER}a.png,{row}\r\n".encode(encoding)) == f"{HEADER}a.png,{row}\r\n"


def test_text_that_starts_like_a_binary_file_is_text_and_a_picture_is_not():
    assert (decode(b""), decode("BMI,名前\n".encode())) == ("", "BMI,名前\n")
    assert decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256))) is None


def test_a_guess_is_told_and_a_stated_encoding_holds_for_its_own_files_only(tmp_path, caplog):
    with saved_as("koi8-r", tmp_path / "set"):
        assert decode_file(tmp_path / "set" / "a.csv", "кот".encode("koi8-r")) == "кот"
        assert decode_file(tmp_path / "arena.toml", "кот".encode()) == "кот"
    assert not caplog.text
    assert decode_file(tmp_path / "set" / "a.csv", b"name\ncaf\xe9\n") == "name\ncafé\n"
    assert "cp1252" in caplog.text and "--encoding" in caplog.text


@pytest.mark.parametrize(
    ("encoding", "said"),
    [("utf-8", "not utf-8 text.*--encoding"), ("utf-9", "not the name"), ("hex", "not the")],
)
def test_a_wrong_encoding_is_named(tmp_path, encoding, said):
    with pytest.raises(ArenaError, match=said), saved_as(encoding, tmp_path):
        decode_file(tmp_path / "a.csv", b"caf\xe9")
