from playwright.sync_api import expect

from arena.exchange.imports.answers import import_answers
from tests.support.imports import write


def test_one_of_two_imports_of_a_name_is_erased_after_its_counts_are_shown(arena, url, blank_page, tmp_path):
    for model, count in (("kept", 1), ("gone", 2)):
        rows = ({"question": f"Number {number}?", "response": model} for number in range(count))
        import_answers(arena, write(tmp_path / "answers.jsonl", *rows), model=model)
    page, asked = blank_page, []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.goto(f"{url}#/data")
    page.get_by_text("Erase a person, an import or a picture").click()
    page.locator(".erase").get_by_role("row", name="gone").get_by_role("button").click()
    expect(page.get_by_text("Erased")).to_be_visible()
    assert [each.splitlines()[1:] for each in asked] == [["Answers: 2", "Runs: 1"]]
    assert [answer.reply.text for answer in arena.store.answers.all()] == ["kept"]
