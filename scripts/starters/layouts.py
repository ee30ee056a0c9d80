"""The rows of Heron-Bench's and ConBench's local files."""

from collections.abc import Sequence

from .diagram import Diagram
from .facts import Fact

Row = dict[str, object]
LETTERS = "ABCD"
PHRASES = {"left": "to the left of", "right": "to the right of"}


def diagram_name(index: int) -> str:
    return f"{index + 1:03}.png"


def heron_rows(diagrams: Sequence[Diagram]) -> tuple[list[Row], list[Row]]:
    """The questions, and their reference answers."""
    questions: list[Row] = []
    references: list[Row] = []
    for index, diagram in enumerate(diagrams):
        asked = {"conv": diagram.conv, "detail": diagram.detail, "complex": diagram.complex}
        for category, question in asked.items():
            number = len(questions)
            references.append(
                {"question_id": number, "text": question.reference, "model_id": "model-written"}
            )
            questions.append(
                {
                    "question_id": number,
                    "image": diagram_name(index),
                    "category": category,
                    "image_category": diagram.kind,
                    "context": diagram.context,
                    "text": question.text,
                    "answer": list(question.answers),
                }
            )
    return questions, references


def conbench_rows(fact: Fact, image: str, category_index: int, case_index: int) -> list[Row]:
    """Every four cases hold each letter once and Yes twice; the pairing shifts between categories."""
    affirm = case_index % 2 == 0
    slot = (case_index + category_index) % len(LETTERS)
    claimed = fact.truth if affirm else fact.rivals[0]
    options = [*fact.rivals[:slot], fact.truth, *fact.rivals[slot:]]
    choices = " ".join(f"{letter}) {option}" for letter, option in zip(LETTERS, options, strict=True))
    claim = fact.claim.format(PHRASES.get(claimed, claimed))
    prompts = [
        ("N/Y", f"{claim} Reply with yes or no.", "Yes" if affirm else "No"),
        (
            "Choices",
            f"{fact.question} {choices}. Start your reply with the letter of one option.",
            LETTERS[slot],
        ),
        ("Q/A", f"{fact.question} {fact.instruction}", fact.truth),
        ("Caption", fact.caption, ""),
    ]
    return [
        {"image": image, "question": question, "answer": answer, "question_field": field}
        for field, question, answer in prompts
    ]
