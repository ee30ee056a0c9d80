"""The Japanese wording of each kind of claim."""

from collections.abc import Sequence
from dataclasses import replace

from evaluators.claims.grammar import SIDES, Claim, ClaimKind, Offsets, Wording
from evaluators.claims.japanese_vocabulary import COLOURS

WORDING = Wording(
    word_question="画像の中に「{word}」はありますか？",
    yes_or_no="{question}「はい」か「いいえ」で答えてください。",
    choice="{question}\n{options}\nアルファベット1文字で答えてください。",
    which_is_true="この画像について正しいのはどちらですか？",
    short_answer="{question}一語で答えてください。",
    recount="「{question}」という質問に、あなたは「{answer}」と答えました。",
    try_again="それを踏まえて、もう一度答えてください。{prompt}",
    describe="この画像を詳しく説明してください。",
    is_it_true="この画像について、次の文は正しいですか？「{statement}」",
    not_true="「{statement}」は誤りです。",
    true_or_false="この画像について、「{statement}」は正しいですか、誤りですか？",
)
SIDE_NAMES = {"left": "左", "right": "右"}


def worded(
    kind: ClaimKind, span: Offsets, focus: Offsets, subject: str, value: str = "", said: str = ""
) -> Claim:
    """`said` is the value in the text's own words, where they differ: 三匹 for 3."""
    return Claim(kind, span, (focus,), subject, value, *_sentences(kind, subject, value, said or value))


def _sentences(kind: ClaimKind, subject: str, value: str, said: str) -> tuple[str, str, str, str]:
    """The question, the statement, its denial and the open question."""
    there, absent = f"{subject}が写っています。", f"{subject}は写っていません。"
    is_there, how_many = f"画像に{subject}は写っていますか？", f"{subject}はいくつ写っていますか？"
    match kind:
        case "object":
            return is_there, there, absent, how_many
        case "name":
            return f"これは{subject}の画像ですか？", there, absent, ""
        case "denial":
            return is_there, absent, there, ""
        case "count":
            return f"{subject}は{said}写っていますか？", *_is(subject, said)[1:], how_many
        case "attribute":
            asked = "何色ですか？" if value in COLOURS else "どのような様子ですか？"
            return *_is(subject, said), f"{subject}は{asked}"
        case "action":
            doing = f"{subject}は{value.removesuffix('る')}"
            return f"{doing}ますか？", f"{doing}ます。", f"{doing}ません。", ""
        case "position":
            where = f"画像の{SIDE_NAMES[value]}側" if value in SIDES else value
            seen = f"{subject}は{where}に写ってい"
            return f"{seen}ますか？", f"{seen}ます。", f"{seen}ません。", ""
        case "writing":
            written = f"{subject or '画像'}に「{value}」と書かれてい"
            return f"{written}ますか？", f"{written}ます。", f"{written}ません。", ""
        case _:
            question, denial, either = (
                template.format(statement=subject)
                for template in (WORDING.is_it_true, WORDING.not_true, WORDING.true_or_false)
            )
            return question, subject, denial, either


def _is(subject: str, said: str) -> tuple[str, str, str]:
    negative = f"{said[:-1]}く" if said.endswith("い") else f"{said}では"
    return f"{subject}は{said}ですか？", f"{subject}は{said}です。", f"{subject}は{negative}ありません。"


def restated(claim: Claim, value: str) -> Claim:
    subject, said = claim.subject, value
    if claim.kind == "name":
        subject, value = value, ""
    elif claim.kind == "count":
        counted = claim.statement.removeprefix(f"{subject}は").removesuffix("です。")
        said = amount_like(counted, value)
    elif claim.kind == "attribute" and value in COLOURS:
        said = COLOURS[value][0]
    return replace(worded(claim.kind, claim.span, claim.span, subject, value, said), focus=claim.focus)


def amount_like(model: str, digits: str) -> str:
    """Another number, with the model's counter and its kind of numerals: 五匹 after 三匹."""
    model = {"ひとつ": "一つ", "ふたつ": "二つ", "ひとり": "一人", "ふたり": "二人"}.get(model, model)
    counter, number = model.lstrip("0123456789０１２３４５６７８９一二三四五六七八九十"), int(digits)
    if counter == "つ" and not 0 < number < 10:
        counter = "個"
    if model[:1].isdecimal() or not 0 < number < 100:
        wide = str.maketrans("0123456789", "０１２３４５６７８９")
        return (digits if model[:1].isascii() else digits.translate(wide)) + counter
    kanji, (tens, units) = ("", *"一二三四五六七八九"), divmod(number, 10)
    return (kanji[tens] if tens > 1 else "") + ("十" if tens else "") + kanji[units] + counter


def listing(claims: Sequence[Claim]) -> str:
    subjects = list(dict.fromkeys(claim.subject for claim in claims))
    return ("と" if len(subjects) < 3 else "、").join(subjects) + "が写っています。" if subjects else ""
