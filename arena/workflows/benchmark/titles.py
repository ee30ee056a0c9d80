"""What the page and the reports call sets, their categories and their figures."""

from arena.errors import Message, message
from arena.io.translation import Text
from arena.workflows.benchmark.run_result import RunSet
from arena.workflows.benchmark.starters import STARTERS
from evaluators.benchmarks import BENCHMARKS

# The benchmarks spell the same kinds of question differently.
CATEGORY_TITLES: dict[str, Message] = {
    spelling: title
    for title, *spellings in (
        (message("Yes or no"), "yes_no", "N/Y", "yes/no"),
        (message("Choice"), "choice", "Choices", "multiple-choice"),
        (message("Short answer"), "short_answer", "Q/A", "short", "open"),
        (message("Caption"), "Caption"),
        (message("Open-ended"), "open_ended", "open-ended"),
        (message("Factoid"), "factoid"),
        (message("Numerical"), "numerical"),
        (message("Sensation"), "sensation"),
        (message("Cognition"), "cognition"),
        (message("Knowledge"), "knowledge"),
        (message("Counting"), "count"),
        (message("Colour"), "color"),
        (message("Position"), "position"),
        (message("Reading text"), "ocr"),
        (message("Calculation"), "calculation"),
        (message("Maths"), "math"),
        (message("Uncategorised"), "uncategorised"),
    )
    for spelling in spellings
}
FIGURE_TITLES: dict[str, Message] = {
    "accuracy": message("Accuracy"),
    "correct": message("Correct"),
    "wrong": message("Wrong"),
    "unreadable": message("Unreadable"),
    "refused": message("Refused"),
    "precision": message("Precision"),
    "recall": message("Recall"),
    "f1": Message("F1"),
    "yes_ratio": message("Share of yes"),
    "assumed_yes": message("Assumed to be yes"),
    "japanese_culture": message("Japanese culture"),
    "ratio": message("Ratio to the reference"),
    "pooled_ratio": message("Pooled ratio"),
    "contains_answer": message("Contains the answer"),
    "containment": message("Contains the answer"),
    "overall": message("Overall"),
    "mean": message("Mean score"),
    "without_marks": message("Without the judge's marks"),
    "bleu": Message("BLEU"),
    "conscore_d": Message("ConScore[D]"),
    "conscore_c": Message("ConScore[C]"),
    "conscore_c_refined": message("ConScore[C] after self-verification"),
}


def category_title(name: str) -> Text:
    """An unknown name is the set's own."""
    return CATEGORY_TITLES.get(name, name.replace("_", " "))


def set_title(run_set: RunSet) -> Text:
    name = run_set.name
    title = (
        STARTERS[name].title if name in STARTERS else BENCHMARKS[name].title if name in BENCHMARKS else name
    )
    return message("{set} (sample of {count})", set=title, count=run_set.limit) if run_set.limit else title
