import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.records.annotations import Mark
from arena.records.answers import Answer, Reply
from arena.records.checks import Check, Pass
from arena.workflows.label.correcting import corrected
from arena.workflows.label.suggestions import suggestions_for
from evaluators.claims.triggers import grammar_for
from evaluators.verification import Finding
from evaluators.verification.repair import repaired
from tests.evaluators.test_repair import ENGLISH, JAPANESE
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


def checked(store, text, verdicts):
    """The suggestions of a check that gave these verdicts, by claim, and the caption as it repaired it."""
    grammar = grammar_for(text)
    findings = tuple(
        Finding(claim.kind, *claim.span, None, claim.question, verdicts.get(claim.key, "supported"), (), 0.9)
        for claim in grammar.claims(text)
    )
    repair = repaired(text, {key for key, verdict in verdicts.items() if verdict == "refuted"}, grammar)
    caption, refined = (
        Answer("?", None, Reply(MODEL, each, "finished"), None, LEAD) for each in (text, repair)
    )
    passes = (Pass(caption.id, findings),)
    check = Check(caption.id, refined.id, "thorough", 0.85, 1, MODEL, "rewritten", passes, 1, LEAD)
    store.checks.add(check, [caption, refined])
    return suggestions_for(store, caption.id, text), repair


@pytest.mark.parametrize(
    ("text", "refuted", "expected"),
    [
        ("A cat and a dog sit on a sofa. It is dark.", ["object/dog/"], "A cat sits on a sofa. It is dark."),
        ("There is a cat and a dog on a sofa.", ["object/dog/", "object/sofa/"], "There is a cat."),
        ("I see a dog and a cat.\nThe dog is brown.", ["object/dog/"], "I see a cat."),
        ("There is a **red** apple.", ["attribute/apple/red"], "There is an apple."),
        ("Three red boats are here.", ["count/red boat/3", "attribute/boat/red"], "Boats are here."),
        ("The tower is red. It has a clock.", ["attribute/tower/red"], "It has a clock."),
        ("港に3隻の船と赤い灯台があります。", ["count/船/3", "object/灯台/"], "港に船があります。"),
    ],
)
def test_accepting_all_suggestions_gives_the_repaired_caption(store, text, refuted, expected):
    suggestions, repair = checked(store, text, dict.fromkeys(refuted, "refuted"))
    assert (corrected(text, suggestions), repair) == ((expected, 0), expected)


def test_accepting_some_takes_only_their_repairs_and_a_mere_doubt_has_none(store):
    text = "I see a cat, a dog, and a bird. The sky is green."
    verdicts = {"object/dog/": "refuted", "object/bird/": "refuted", "attribute/sky/green": "unsure"}
    (dog, bird, sky), repair = checked(store, text, verdicts)
    assert corrected(text, [dog]) == ("I see a cat and a bird. The sky is green.", 0)
    assert corrected(text, [bird]) == ("I see a cat and a dog. The sky is green.", 0)
    assert corrected(text, [dog, bird, sky]) == (repair, 1)
