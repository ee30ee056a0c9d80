import csv
import re
from threading import Event
from zipfile import ZipFile

import pytest
from PIL import Image
from playwright.sync_api import expect

from arena.records.browsing import AnswerFilter
from arena.store.search.conditions import AnswerQuery
from arena.ui.server import serving
from tests.support.calls import png
from tests.support.captions import CAPTION, captioner, doubting_fireworks, prompt_of
from tests.support.chat_server import Says
from tests.support.comparisons import ME
from tests.support.pages import keys, press
from tests.support.queues import standing
from tests.support.sets import colour_set, run_set

DOUBTFUL = "There is a tower. There is a boat.\nThere are fireworks."


def hesitant_about_boats(request):
    if "boat" in prompt_of(request):
        return Says("No", top={"No": 0.6, "Yes": 0.4})
    return doubting_fireworks(request)


@pytest.fixture
def table(tmp_path, chat):
    """Ten sound captions, one in French, and last the one that is in doubt."""
    chat.play("sarashina-x", hesitant_about_boats)
    captions = [*["There is a tower."] * 10, "Il y a une tour dans la ville et des bateaux.", DOUBTFUL]
    with (tmp_path / "night.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "picture", "caption"])
        for number, caption in enumerate(captions):
            Image.new("RGB", (30, 20), (20 * number, 0, 90)).save(tmp_path / f"{number}.png")
            rows.writerow([f"row-{number}", f"{number}.png", caption])
    return tmp_path / "night.csv"


def start(page, url, path):
    page.goto(f"{url}#/verify")
    page.get_by_role("link", name="Audit a whole set").click()
    page.get_by_label("Path on the server").fill(str(path))
    press(page, "Start the audit")


def test_a_table_is_audited_and_its_doubts_are_accepted_with_one_key(url, blank_page, table, arena):
    page = blank_page
    start(page, url, table.with_name("nothing.csv"))
    expect(page.get_by_role("alert")).to_contain_text("nothing.csv")
    start(page, url, table)
    expect(page.get_by_role("button", name="Label these captions")).to_be_visible()
    page.reload()
    # Two of the 13 claims: the fireworks and the boat.
    expect(page.locator(".rates tbody tr")).to_have_text(re.compile(r"night15\.4%\[.+%, .+%\]11131"))
    expect(page.locator(".rates")).to_contain_text(re.compile("Model-made.*uncalibrated"))
    expect(page.locator(".card.unchecked")).to_contain_text("1 of 121 · Only English and Japanese")
    first = page.locator(".audited").first
    assert first.locator(".claims").text_content() == DOUBTFUL
    expect(first.locator("mark.unsure")).to_have_attribute("data-note", "? Unsure · doubt 60%")
    expect(first.locator("del")).to_contain_text("fireworks")
    page.get_by_role("link", name="Next page").click()
    expect(page.locator(".audited")).to_have_count(2)
    assert arena.store.finder.count(AnswerQuery(AnswerFilter(kind="check"), ME)) == 0

    page.get_by_role("button", name="Label these captions").dblclick()
    expect(page.locator(".suggestion q")).to_have_text(["boat", "fireworks"])
    page.keyboard.press("y")
    page.keyboard.press("u")
    expect(page.locator(".suggestion")).to_have_count(2)
    page.keyboard.press("y")
    page.keyboard.press("Enter")
    expect(page.get_by_text("You: 1 · complete: 1 of 11")).to_be_visible()
    (labels,) = standing(arena.store)
    assert [(m.text, m.origin) for m in labels.work.marks] == [
        ("boat", "verifier"),
        ("fireworks", "verifier"),
    ]
    assert len(arena.store.queues.all()) == 1


def test_a_stopped_audit_resumes_after_a_restart(blank_page, table, arena, chat):
    page, go_on = blank_page, Event()

    def held_at_the_third(request):
        if len(chat.requests) > 2:
            go_on.wait(30)
        return doubting_fireworks(request)

    chat.play("sarashina-x", held_at_the_third)
    with serving(arena) as url:
        start(page, url, table)
        expect(page).to_have_url(re.compile("audit-"))
        expect(page.locator(".audits h2")).to_have_text("night")
        with page.expect_response("**/call/stop"):
            press(page, "Stop")
        go_on.set()
        expect(page.get_by_role("button", name="Resume")).to_be_visible()
    with serving(arena) as url:
        page.goto(f"{url}#/verify/audits")
        page.get_by_role("link", name="night").click()
        expect(page.locator(".card.unchecked")).to_contain_text("Not checked yet.")
        press(page, "Resume")
        expect(page.locator(".unchecked h3")).to_have_text("Not checked: 1 of 12")
        expect(page.get_by_role("button", name="Resume")).to_have_count(0)


def test_a_folder_is_captioned_first_and_a_run_links_to_its_audit(url, blank_page, arena, chat, tmp_path):
    page = blank_page
    for model in ("qwen-x", "sarashina-x"):
        chat.play(model, captioner(CAPTION))
    (run,) = run_set(arena, table := colour_set(tmp_path / "colours")).runs
    table.unlink()
    start(page, url, table.parent)
    expect(page.locator(".rates tbody tr")).to_have_text(re.compile(r"sarashina-x\S*50\.0%.*484"))
    page.goto(f"{url}#/benchmarks/{run.id}")
    page.get_by_role("link", name="Audit these answers").click()
    expect(page.get_by_label("Captions", exact=True)).to_have_value(run.id)
    press(page, "Start the audit")
    expect(page.locator(".rates tbody tr")).to_have_text(re.compile(r"qwen-x\S*50\.0%.*484"))


def test_all_of_an_imports_models_are_audited_under_the_files_ids(page, chat, tmp_path):
    chat.play("sarashina-x", doubting_fireworks)
    Image.new("RGB", (30, 20), "navy").save(tmp_path / "night.png")
    rows = "".join(f"cap-{model},night.png,{model},{CAPTION}\n" for model in "abc")
    (tmp_path / "captions.csv").write_text(f"id,picture,model,caption\n{rows}")
    page.goto(page.url.split("#")[0] + "#/import/answers")
    page.locator("input[type=file]").first.set_input_files(
        [tmp_path / "captions.csv", tmp_path / "night.png"]
    )
    press(page, "Store it")
    page.get_by_role("link", name="Audit these answers").click()
    press(page, "Start the audit")
    expect(page.locator(".rates tbody tr")).to_have_count(3)
    for model in "abc":
        expect(page.locator(".audited", has_text=f"cap-{model}")).to_be_visible()


def test_an_uploaded_set_is_reviewed_by_key_and_downloaded(batches, url, blank_page, chat, tmp_path):
    page, captions = blank_page, [CAPTION, "There is a boat. There are fireworks.", "There is a tower."]
    chat.play("sarashina-x", doubting_fireworks)
    with ZipFile(tmp_path / "night.zip", "w") as archive:
        for number, (colour, caption) in enumerate(zip(("red", "navy", "teal"), captions, strict=True)):
            archive.writestr(f"{number}.png", png(colour))
            archive.writestr(f"{number}.txt", caption)
    page.goto(f"{url}#/verify/audits")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "night.zip")
    expect(page.locator(".first-captions li")).to_have_text(captions)
    page.get_by_label("Model 1", exact=True).select_option("sarashina-x")
    press(page, "Start the audit")
    expect(page.get_by_role("button", name="Download the cleaned set")).to_be_enabled()
    page.locator("a.phrase", has_text="fireworks").click()
    expect(page.locator(".audited")).to_have_count(2)
    expect(page.locator(".audited[aria-current] .found")).to_be_visible()
    expect(page.locator(".audited[aria-current] .map-label")).to_contain_text("fireworks")
    keys(page, "u", "k")
    expect(page.locator(".said")).to_have_text(["↩ Repair undone", "✓ Repair kept"])
    page.reload()
    expect(page.locator(".said")).to_have_text(["↩ Repair undone", "✓ Repair kept"])
    with page.expect_download() as saved:
        press(page, "Download the cleaned set")
    with ZipFile(saved.value.path()) as archive:
        texts = [archive.read(f"night/{number}.txt").decode() for number in range(3)]
    assert texts == [CAPTION, "There is a boat.", "There is a tower."]
