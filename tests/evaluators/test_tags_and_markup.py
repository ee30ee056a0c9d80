import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.claims.grammar import Edit
from evaluators.claims.tag_lists import tag_lists
from evaluators.claims.triggers import grammar_for, word_claims
from evaluators.verification import METHODS, Caption, Response, Verifier
from evaluators.verification.correcting import edited
from evaluators.verification.tracing import spelt

FALSE = (
    "kite",
    "凧",
    "human",
    "人物",
    " red",
    "two girls",
    "solo",
    "miku",
    "ohwx",
    "myzork",
    "smile",
    "quality",
)


def checked(text):
    """By a verifier that sees no kite, three girls and only blue, and says no to whatever is no thing."""

    def answer(question):
        if question.startswith(("What color", "How many")):
            return "Blue" if "color" in question else "3"
        return "No" if any(word in question.lower() for word in FALSE) else "Yes"

    return METHODS["thorough"].check(
        Caption(text), Verifier(lambda asked, _: [*map(Response, map(answer, asked))])
    )


def things(text):
    return [text[slice(*c.span)] for c in grammar_for(text).claims(text) if c.kind == "object"]


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        ("no humans, outdoors, boat, kite, cloud", "no humans, outdoors, boat, cloud"),
        ("straw_hat, kite, red_flower_pot", "straw_hat, blue_flower_pot"),
        ("kite,boat,bench,", "boat,bench,"),
        ("boat, kite", "boat"),
        ("Kite, Boat, Tokyo Tower", "Boat, Tokyo Tower"),
        ("1girl long_hair kite straw_hat", "1girl long_hair straw_hat"),
        ("2girls, solo, smile, kite", "3girls, solo, smile"),
        ("ohwx woman, best quality, hatsune miku, kite", "ohwx woman, best quality, hatsune miku"),
        (
            r"miku_\(vocaloid\), :d, kite, <lora:x:0.8>, score_9",
            r"miku_\(vocaloid\), :d, <lora:x:0.8>, score_9",
        ),
        ("(kite:1.2), ((boat)), 1.2::kite::, kite++, {kite}", "((boat))"),
        ("(boat, kite:1.2), [kite], (kite, tree:0.9)", "(boat:1.2), (tree:0.9)"),
        ("(kite, kites:1.2), ([kite], bench), (boat, [kite])", "(bench), (boat)"),
        (
            "1girl, solo, a myzork girl and a kite in the background",
            "1girl, solo, a myzork girl in the background",
        ),
        ("1girl, solo, a kite flies very high up", "1girl, solo"),
        ("1girl, girl holding kite, cat on kite", "1girl, cat"),
        ("a photo of a woman holding a kite, hat, beach", "a photo of a woman, hat, beach"),
        ("1girl, kite, boat. A girl is on a boat. A kite flies.", "1girl, boat. A girl is on a boat."),
        ("p3r5on, bench, kite\nA bench and a kite are in a park.", "p3r5on, bench\nA bench is in a park."),
        ("myzork, A woman and a kite are in a park.", "myzork, A woman is in a park."),
        ("a photo of ohwx dog and a kite on a beach", "a photo of ohwx dog on a beach"),
        ("猫、凧、屋外、人物なし、傑作", "猫、屋外、人物なし、傑作"),
        ("猫, 凧, 机", "猫, 机"),
        ("masterpiece, best quality, 凧, ボート", "masterpiece, best quality, ボート"),
    ],
)
def test_a_refuted_tag_goes_with_one_separator_and_the_rest_stays(text, repaired):
    assert checked(text).repaired == repaired


def test_each_tag_is_a_claim_of_its_own():
    text = "no humans, masterpiece, wooden_table, (giraffe:1.1), watch, upper body, ^_^"
    assert things(text) == ["table", "giraffe", "watch"]
    assert [(text[f.start : f.end], f.kind) for f in checked(text).findings if f.kind != "object"] == [
        ("humans", "denial"),
        ("wooden_table", "attribute"),
        ("upper body", "statement"),
    ]


def test_a_list_with_nothing_left_is_flagged():
    assert (checked("kite, kites").repaired, checked("kite, kites").flagged) == ("kite, kites", True)


@pytest.mark.parametrize(
    "text",
    [
        "a small, white, fluffy dog",
        "Tall, thin, bearded man",
        "Two dogs, one brown, one black, play in snow",
        "A cat, a dog, a bird",
        "cats, dogs, and birds",
        "cats, dogs, birds and fish",
        "猫、犬、鳥、馬がいる",
        "Paris, France",
        "Yes, two",
        "- **Colours:** red, white, blue",
        "It is a beach. Sunny, bright, cheerful.",
        "猫が座り、犬が走り、鳥が飛ぶ",
        "左に猫、右に犬、奥に鳥",
    ],
)
def test_prose_with_commas_is_no_list_of_tags(text):
    assert tag_lists(text) == ()


BOXED = {
    "Qwen-VL": "<ref>{}</ref><box>(1{n},340),(480,700)</box>",
    "Qwen2-VL": "<|object_ref_start|>{}<|object_ref_end|><|box_start|>(1{n},3),(4,7)<|box_end|>",
    "InternVL": "<ref>{}</ref><box>[[1{n}, 2, 3, 4], [5, 6, 7, 8]]</box>",
    "DeepSeek": "<|ref|>{}<|/ref|><|det|>[[1{n}, 2, 3, 4]]<|/det|>",
    "Kosmos": "<phrase>{}</phrase><object><patch_index_004{n}><patch_index_0863></object>",
    "Florence": "{}<loc_1{n}><loc_2><loc_3><loc_4>",
    "Shikra": "{}[0.1{n},0.2,0.3,0.4;0.5,0.6,0.7,0.8]",
    "Ferret": "{} [1{n}, 20, 30, 40]",
    "GLaMM": "<p> {} </p> [SEG]",
}


@pytest.mark.parametrize("form", BOXED.values(), ids=BOXED)
def test_claims_are_the_plain_captions_and_a_box_goes_with_its_thing(form):
    def boxed(text):
        return re.sub(r"\[(.+?)\]", lambda found: form.format(found[1], n=len(found[1])), text)

    text = boxed("<s>[A boat] and [a long kite] are near [a stone pier].</s><pad>")
    plain = checked("A boat and a long kite are near a stone pier.")
    assert [f.question for f in checked(text).findings] == [f.question for f in plain.findings]
    assert checked(text).repaired == boxed("<s>[A boat] is near [a stone pier].</s><pad>")
    assert checked(boxed("[ボート]と[凧]があります。")).repaired == boxed("[ボート]があります。")


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        ("</s><s>A lamp is on a desk. A kite flies.</s><pad>", "</s><s>A lamp is on a desk.</s><pad>"),
        ("A lamp is on a desk.\nA kite flies.<|im_end|>", "A lamp is on a desk.\n<|im_end|>"),
        ("<s>kite<loc_1><loc_2>street lamp<loc_3><loc_4></s>", "<s>street lamp<loc_3><loc_4></s>"),
        ("<loc0001><loc0002> cat ; <loc0003><loc0004> kite<eos>", "<loc0001><loc0002> cat<eos>"),
        ("A boat<loc_1>and a kite<loc_2>are near a pier<loc_3>.", "A boat<loc_1>is near a pier<loc_3>."),
        ("<ref>A bench</ref> stands under <ref>a kite</ref>.", "There is <ref>a bench</ref>."),
        ("<ref>A man with a kite</ref><box>(1,2)</box> sits.", "<ref>A man</ref><box>(1,2)</box> sits."),
        (
            "<grounding> An image of<phrase> a cat</phrase> and<phrase> a kite</phrase> in the snow.",
            "<grounding> An image of<phrase> a cat</phrase> in the snow.",
        ),
    ],
)
def test_special_tokens_outlive_the_words_around_them(text, repaired):
    assert checked(text).repaired == repaired


@pytest.mark.parametrize(
    ("text", "word", "new", "corrected"),
    [
        ("boat, kite, cloud", "kite", "", "boat, cloud"),
        ("boat, (red_kite:1.2), hat", "kite", "", "boat, hat"),
        ("boat, (red_kite:1.2), hat", "red", "", "boat, (kite:1.2), hat"),
        ("boat, outdoors, hat", "outdoors", "", "boat, hat"),
        ("boat, kite, cloud", "kite", "bird", "boat, bird, cloud"),
        (
            "<ref>A cat</ref> and <ref>a kite</ref><box>(5,4)</box> fly.",
            "kite",
            "",
            "<ref>A cat</ref> flies.",
        ),
        ("A kite[1,2,3,4] flies.", "kite", "bird", "A bird[1,2,3,4] flies."),
    ],
)
def test_a_persons_correction_treats_tags_and_boxes_as_a_repair_does(text, word, new, corrected):
    start = text.index(word)
    assert spelt(edited(text, [Edit(start, start + len(word), new)])) == corrected


def test_the_papers_mode_asks_about_no_word_of_a_token():
    text = "<ref>A boat</ref><box>(1,2),(3,4)</box><pad>"
    assert [claim.subject for claim in word_claims(text, grammar_for(text))] == ["boat"]


TAGS = ["boat", "kite", "(kite:1.2)", "[straw_hat]", "1girl", "<lora:x:1>", "best quality", "^_^", "kites"]


@given(st.lists(st.sampled_from(TAGS), max_size=7), st.sampled_from([", ", ",", " , "]))
def test_any_list_loses_just_its_refuted_tags(tags, separator):
    tags = [*tags[:3], "no_humans", "wooden_table", *tags[3:]]
    assert checked(separator.join(tags)).repaired == separator.join(t for t in tags if "kite" not in t)


@given(
    st.lists(st.sampled_from([*TAGS, *"()[]<>,. _\n", "<ref>", "</ref>", "<loc_1>", "<box>", "A ", " is "]))
)
def test_any_mixture_is_checked_with_spans_inside_it(pieces):
    text = "A boat, " + "".join(pieces)
    assert all(0 <= each.start < each.end <= len(text) for each in checked(text).findings)
