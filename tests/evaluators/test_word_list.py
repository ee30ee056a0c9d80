import subprocess
import sys

from textblob.en import lexicon, parser

from evaluators.claims.english_word_list import likely_tag, listed_tag

ENDINGS = "ing ly s is ous ss able al ful ible ient ish ive less tic ed ate ify ise ize x".split()  # noqa: SIM905


def test_words_get_the_tags_that_textblob_gives_them():
    assert all(listed_tag(word) == tag for word, tag in lexicon.items())
    words = [stem + ending for stem in ("zork", "Zork", "ZORK", "zo-rk") for ending in ENDINGS]
    for word in [*words, "12,345:6", "TABLE", "Giraffes", "é"]:
        first, later = (tag for _, tag in parser.find_tags([word, word]))
        assert (likely_tag(word, opens_sentence=True), likely_tag(word)) == (first, later)


def test_the_english_grammar_loads_without_nltk():
    code = "import sys, evaluators.claims.english; sys.exit('nltk' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
