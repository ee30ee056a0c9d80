"""English for a Japanese word, from JMdict and JMnedict."""

import re
import sqlite3
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Literal

from jamdict_data import JAMDICT_DB_PATH

Part = Literal["noun (common)", "noun", "adjectiv", "verb"]  # as JMdict's parts of speech have them

_ENTRIES = """
    SELECT idseq, 1, (SELECT count(*) FROM KJP WHERE kid = Kanji.ID) FROM Kanji WHERE text = :word
    UNION ALL
    SELECT idseq, NOT EXISTS (SELECT 1 FROM Kanji WHERE Kanji.idseq = Kana.idseq) OR nokanji OR EXISTS (
        SELECT 1 FROM misc WHERE sid = (SELECT min(ID) FROM Sense WHERE Sense.idseq = Kana.idseq)
        AND misc.text = 'word usually written using kana alone'
    ), (SELECT count(*) FROM KNP WHERE kid = Kana.ID) FROM Kana WHERE text = :word
"""
_READINGS = "SELECT text FROM Kana WHERE idseq = ? ORDER BY ID"
_GLOSSES = """
    SELECT Sense.ID, SenseGloss.text FROM Sense JOIN SenseGloss ON sid = Sense.ID
    WHERE idseq = ? AND EXISTS (SELECT 1 FROM pos WHERE pos.sid = Sense.ID AND instr(pos.text, ?))
    AND NOT EXISTS (SELECT 1 FROM misc WHERE misc.sid = Sense.ID AND misc.text IN (
        'archaism', 'obsolete term', 'obscure term', 'slang', 'Internet slang', 'derogatory'
    ))
    -- A thing before an act: 電話 is a telephone before it is a call.
    ORDER BY EXISTS (SELECT 1 FROM pos WHERE pos.sid = Sense.ID AND instr(pos.text, 'suru')), SenseGloss.rowid
"""
_PLACES = """
    SELECT NETransGloss.text FROM NETranslation
    JOIN NETransGloss ON NETransGloss.tid = NETranslation.ID
    JOIN NETransType ON NETransType.tid = NETranslation.ID AND NETransType.text IN ('place', 'station')
    WHERE idseq IN (SELECT idseq FROM NEKanji WHERE text = :word)
    OR idseq IN (SELECT idseq FROM NEKana WHERE text = :word)
    ORDER BY NETranslation.ID
"""
_GLOSSED = "SELECT 1 FROM SenseGloss WHERE text = :word OR text BETWEEN :word || ' (' AND :word || ' )'"
_SENSES = "SELECT sid FROM SenseGloss WHERE text = ?"
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def _connect() -> closing[sqlite3.Connection]:
    """One for each call, since threads cannot share it."""
    return closing(sqlite3.connect(f"{Path(JAMDICT_DB_PATH).as_uri()}?mode=ro&immutable=1", uri=True))


@lru_cache(maxsize=4096)
def senses(word: str, reading: str, part: Part) -> tuple[tuple[str, ...], ...]:
    """The glosses of each entry's first sense, likeliest first. 本 is a book as ホン, an origin as モト."""
    reading = reading.translate(_TO_HIRAGANA)
    found = []
    with _connect() as dictionary:
        for entry, is_usual_spelling, listings in dictionary.execute(_ENTRIES, {"word": word}).fetchall():
            kana = [text.translate(_TO_HIRAGANA) for (text,) in dictionary.execute(_READINGS, (entry,))]
            rows = dictionary.execute(_GLOSSES, (entry, part)).fetchall()
            glosses = [_plain(gloss) for sense, gloss in rows if sense == rows[0][0] and _plain(gloss)]
            rank = (reading not in kana, not listings, reading != kana[0], not is_usual_spelling, -listings)
            if glosses:
                found.append((rank, entry, tuple(dict.fromkeys(glosses))))
    return tuple(glosses for *_, glosses in sorted(found))


@lru_cache(maxsize=4096)
def place_name(word: str) -> str | None:
    with _connect() as dictionary:
        found = dictionary.execute(_PLACES, {"word": word}).fetchone()
    return _plain(found[0]) if found else None


@lru_cache(maxsize=4096)
def is_english_word(word: str) -> bool:
    """The glosses have many things that the English tagger's list lacks, such as "giraffe"."""
    with _connect() as dictionary:
        return bool(dictionary.execute(_GLOSSED, {"word": word}).fetchone())


def share_a_sense(one: str, other: str) -> bool:
    """Whether two English words gloss one sense of a Japanese word, as synonyms do."""
    return not _senses_glossed(one).isdisjoint(_senses_glossed(other))


@lru_cache(maxsize=4096)
def _senses_glossed(word: str) -> frozenset[int]:
    with _connect() as dictionary:
        return frozenset(sense for (sense,) in dictionary.execute(_SENSES, (word,)))


def _plain(gloss: str) -> str:
    """Without its notes: "cat (esp. the domestic cat, Felis catus)"."""
    return " ".join(re.sub(r"\((?:[^()]|\([^()]*\))*\)", "", gloss).split()).partition(", ")[0]
