from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from arena.records.annotations import Mark
from arena.records.answers import Answer, Reply
from arena.records.checks import Check, Pass
from arena.workflows.label.correcting import corrected
from arena.workflows.label.suggestions import model_marks, suggestions_for
from evaluators.claims.triggers import grammar_for
from evaluators.verification import Finding
from evaluators.verification.protocol import Probe
from evaluators.verification.repair import repair
from tests.evaluators.test_repair import CORRECTIONS, EN, ENGLISH, JA, JAPANESE, verdicts
from tests.support.queues import LEAD, MODEL, mark


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"red": "blue", "big red car": "bus"}, ("A bus waits.", 0)),
        ({"big red": "small", "red car": "van"}, ("A small car waits.", 1)),
        ({"big": "", "red": ""}, ("A car waits.", 0)),
        ({"waits": "", "A": ""}, ("Big red car.", 0)),
        ({"big ": "new ", "red": "", "car": None}, ("A new car waits.", 1)),
        ({"big": "old"}, ("An old red car waits.", 0)),
        ({"A": "The", "big": "old"}, ("The old red car waits.", 0)),
        ({"car": "", "red": None}, ("", 0)),
    ],
)
def test_corrections_that_overlap_or_delete(changes, expected):
    text = "A big red car waits."
    assert corrected(text, [mark(text, quote, correction=to) for quote, to in changes.items()]) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("A cat and a [dog] sit on a sofa.", "A cat sits on a sofa."),
        ("A cat [and a dog] sit on a sofa.", "A cat sits on a sofa."),
        ("A cat and[ a dog ]sit on a sofa.", "A cat sits on a sofa."),
        ("A man[ wearing a hat ]walks.", "A man walks."),
        ("\u3000[きっと]、船があります。", "\u3000船があります。"),
        ("[A cat and ]a dog sit on a sofa.", "A dog sits on a sofa."),
        ("I see a cat, [a dog and] a bird.", "I see a cat and a bird."),
        ("I see a cat, [a small dog and a bird].", "I see a cat."),
        ("There is a cat and [a red apple].", "There is a cat."),
        ("There is a [red] apple.", "There is an apple."),
        ("There is a [beautiful], old tower.", "There is an old tower."),
        ("[Three red] boats are here.", "Boats are here."),
        ("There is a tower in the [background].", "There is a tower."),
        ("There is a [police] car.", "There is a car."),
        ("A man [wearing a red hat] walks.", "A man walks."),
        ("The man, [smiling], waves at a child.", "The man waves at a child."),
        ("The man runs, [eats], sits and waits.", "The man runs, sits and waits."),
        ("The man runs and [eats].", "The man runs."),
        ("[In the rain], a man walks.", "A man walks."),
        ("[A dog barks at the gate]. It is dark.", "It is dark."),
        ("It is dark. [A dog barks. There is a gate.]", "It is dark."),
        ("It is dark. [There is a gate. ]A cat sleeps.", "It is dark. A cat sleeps."),
        ("- There is a cat\n- [There is a dog]\n- A bird", "- There is a cat\n- A bird"),
        ("The cat is **[sleeping]** on a sofa.", "The cat is on a sofa."),
        ("I see **a cat** and [**a dog**].", "I see **a cat**."),
        ("港に船と[赤い灯台]があります。", "港に船があります。"),
        ("港に[船と]灯台があります。", "港に灯台があります。"),
        ("港に[3隻]の船があります。", "港に船があります。"),
        ("港に[3隻の]船があります。", "港に船があります。"),
        ("夜です。[花火が見えます]。船があります。", "夜です。船があります。"),
        ("Un chat [noir] est sur le lit.", "Un chat est sur le lit."),
    ],
)
def test_a_deletion_leaves_a_text_that_reads(marked, expected):
    start, end = marked.index("["), marked.index("]") - 1
    text = marked.replace("[", "").replace("]", "")
    assert corrected(text, [Mark(start, end, text[start:end], "", "")]) == (expected, 0)


@pytest.mark.parametrize(("words", "gap"), [(ENGLISH, " "), (JAPANESE, "")], ids=["en", "ja"])
@given(st.data())
def test_any_spans_can_be_corrected_in_any_order(words, gap, data):
    text = gap.join(data.draw(st.lists(st.sampled_from(words.split(" ")), min_size=1, max_size=16)))
    places = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    changes = data.draw(st.dictionaries(places, st.sampled_from(["", "", "X", None]), max_size=4))
    marks = [Mark(start, end, text[start:end], "", to) for (start, end), to in changes.items()]
    assert corrected(text, marks[::-1]) == corrected(text, marks)
    assert corrected(text, [each for each in marks if each.correction is None])[0] == text


@pytest.fixture
def store(arena):
    return arena.store


def check_of(store, text, verdicts, better=None, stored=None, picture_id=None):
    """A stored check with these verdicts and better values, by claim. `stored` replaces its repair."""
    grammar, better = grammar_for(text), better or {}
    claims = {claim: verdicts.get(claim.key, "supported") for claim in grammar.claims(text)}
    refuted = {claim.key: better.get(claim.key) for claim, verdict in claims.items() if verdict == "refuted"}
    supported = {claim.key for claim, verdict in claims.items() if verdict == "supported"}
    mended = repair(text, refuted, supported, grammar)
    findings = tuple(
        Finding(
            claim.kind,
            *claim.span,
            None,
            claim.question,
            verdict,
            (Probe("rival", "?", "", 0.1, better=better.get(claim.key)),),
            0.9,
            correction=mended.corrections.get(claim.key),
        )
        for claim, verdict in claims.items()
    )
    caption, refined = (
        Answer("?", picture_id, Reply(MODEL, each, "finished"), None, LEAD)
        for each in (text, mended.text if stored is None else stored)
    )
    outcome = "flagged" if mended.flagged and stored is None else "rewritten"
    refined = caption if outcome == "flagged" else replace(refined, parent_id=caption.id, relation="refines")
    check = Check(
        caption.id, refined.id, "thorough", 0.85, 1, MODEL, outcome, (Pass(caption.id, findings),), 1, LEAD
    )
    store.checks.add(check, [caption] if refined is caption else [caption, refined])
    return caption, refined


def checked(store, text, verdicts, better=None, stored=None):
    """The suggestions of such a check, and the caption as it repaired it."""
    caption, refined = check_of(store, text, verdicts, better, stored)
    return suggestions_for(store, caption.id, text), refined.reply.text


@pytest.mark.parametrize(
    ("text", "refuted", "expected"),
    [
        ("A cat and a dog sit on a sofa. It is dark.", ["object/dog/"], "A cat sits on a sofa. It is dark."),
        ("There is a cat and a dog on a sofa.", ["object/dog/", "object/sofa/"], "There is a cat."),
        ("I see a dog and a cat.\nThe dog is brown.", ["object/dog/"], "I see a cat."),
        ("There is a **red** apple.", ["attribute/apple/red"], "There is an apple."),
        ("Three red boats are here.", ["count/red boat/3", "attribute/boat/red"], "Boats are here."),
        ("The tower is red. It has a clock.", ["attribute/tower/red"], "There is a tower. It has a clock."),
        ("港に3隻の船と赤い灯台があります。", ["count/船/3", "object/灯台/"], "港に船があります。"),
    ],
)
def test_accepting_all_suggestions_gives_the_repaired_caption(store, text, refuted, expected):
    suggestions, repaired = checked(store, text, dict.fromkeys(refuted, "refuted"))
    assert (corrected(text, suggestions), repaired) == ((expected, 0), expected)


def test_accepting_some_takes_only_their_repairs_and_a_mere_doubt_has_none(store):
    text = "I see a cat, a dog, and a bird. The sky is green."
    verdicts = {"object/dog/": "refuted", "object/bird/": "refuted", "attribute/sky/green": "unsure"}
    (dog, bird, sky), repaired = checked(store, text, verdicts)
    assert corrected(text, [dog]) == ("I see a cat and a bird. The sky is green.", 0)
    assert corrected(text, [bird]) == ("I see a cat and a dog. The sky is green.", 0)
    assert corrected(text, [dog, bird, sky]) == (repaired, 1)


@pytest.mark.parametrize(("text", "better", "expected"), CORRECTIONS)
def test_accepting_all_suggestions_makes_the_corrections_too(store, text, better, expected):
    suggestions, _ = checked(store, text, dict.fromkeys(better, "refuted"), better)
    assert corrected(text, suggestions) == (expected, 0)


@pytest.mark.parametrize(
    ("text", "better", "expected"),
    [
        (
            "I see the Eiffel Tower.",
            {"name/Eiffel Tower/": "Tokyo Tower"},
            ("the Eiffel Tower", "mischaracterization", "Tokyo Tower"),
        ),
        ("There are three boats.", {"count/boat/3": "2"}, ("three", "miscounting", "two")),
        ('A sign says "STOP".', {"writing/sign/STOP": "SHOP"}, ("STOP", "OCR", "SHOP")),
        ("A dog sleeps on a sofa.", {"object/dog/": None}, ("dog", "invention", "")),
    ],
)
def test_a_suggestion_has_its_own_words_and_a_fitting_type(store, text, better, expected):
    (only,), repaired = checked(store, text, dict.fromkeys(better, "refuted"), better)
    assert (only.text, only.label, only.correction) == expected
    assert corrected(text, [only]) == (repaired, 0)


def test_a_doubted_sentence_is_neither_a_suggestion_nor_a_span(store):
    text = "A cat sleeps on a sofa."
    (statement,) = (claim.key for claim in EN.claims(text) if claim.kind == "statement")
    caption, _ = check_of(store, text, {statement: "unsure"})
    assert suggestions_for(store, caption.id, text) == []
    assert [each.marks for each in model_marks(store, {caption.id: text})[caption.id]] == [()]


def test_a_flagged_caption_has_its_spans_and_nothing_to_change(store):
    (dog,), _ = checked(store, "There is a dog.", {"object/dog/": "refuted"})
    assert (dog.text, dog.correction) == ("dog", None)


@pytest.mark.parametrize("stored", ["A cat purrs. A bird sings.", "A cat purrs. Something sleeps on a sofa."])
def test_the_suggestions_of_a_stored_check_give_the_repair_that_it_made(store, stored):
    text = "A cat purrs. A dog sleeps on a sofa. A bird sings."
    suggestions, _ = checked(store, text, {"object/dog/": "refuted"}, stored=stored)
    assert corrected(text, suggestions) == (stored, 0) and "dog" in [each.text for each in suggestions]


@pytest.mark.parametrize("grammar", [EN, JA], ids=["en", "ja"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_accepting_all_suggestions_gives_any_repair(store, grammar, data):
    text, better = data.draw(verdicts(grammar))
    suggestions, repaired = checked(store, text, dict.fromkeys(better, "refuted"), better)
    assert corrected(text, suggestions)[0] == repaired
