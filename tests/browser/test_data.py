import json
import os
import zipfile

from playwright.sync_api import expect

from arena.ui.http.downloads import clear_expired
from arena.workflows.compare.voting import vote
from tests.support.comparisons import ME, compare
from tests.support.exports import add_answer, add_battle, fill
from tests.support.pages import press

MARKUP = '<img src="/leak"><script>document.title = "ran"</script>'


def download(page):
    with page.expect_download() as pending:
        press(page, "Download")
    return pending.value


def test_the_download_is_what_the_preview_showed_and_is_fetched_once(arena, url, blank_page, home):
    page, _ = blank_page, fill(arena.store)
    page.goto(f"{url}#/data")
    expect(page.locator(".preview h3")).to_have_text("Rows: 4")
    press(page, "Pairwise votes")
    page.get_by_label("Only blind votes").check()
    expect(page.locator(".preview h3")).to_have_text("Rows: 1")
    expect(page.locator(".preview")).to_contain_text("Votes by judge left out")
    page.get_by_label("Votes by").select_option("judge")
    expect(page.locator(".preview .note")).to_have_count(0)
    page.get_by_label("Votes by").select_option("")
    expect(page.locator(".preview .note")).to_have_count(1)
    file = download(page)
    with zipfile.ZipFile(file.path()) as archive:
        rows = [json.loads(line) for line in archive.read("battles.jsonl").splitlines()]
        assert rows[0]["images"][0]["path"] in archive.namelist()
    assert [row["winner"] for row in rows] == ["model_b"]
    expect(page.locator(".preview")).to_contain_text(rows[0]["judge"])
    page.get_by_label("Question language").select_option("ja")
    expect(page.get_by_role("button", name="Download")).to_be_disabled()
    assert (page.request.get(file.url).status, list((home / "downloads").iterdir())) == (404, [])


def test_a_report_shows_markup_as_text_and_asks_for_nothing(arena, url, blank_page, tmp_path):
    page, store = blank_page, arena.store
    fill(store)
    add_battle(store, *(add_answer(store, MARKUP, name, MARKUP) for name in (MARKUP, "beta")))
    add_battle(store, *(add_answer(store, "?", name, "Unvoted") for name in "ab"), mode="blind")
    page.goto(f"{url}#/data")
    press(page, "Report")
    page.get_by_text("Add comparisons").click()
    expect(page.get_by_label("Unvoted")).to_be_disabled()
    page.get_by_label("What is it?").check()
    page.get_by_label("<img").check()
    expect(page.frame_locator(".report-page iframe").locator("article")).to_have_count(2)
    download(page).save_as(path := tmp_path / "report.html")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path.as_uri())
    for shown in (".markdown", ".text"):
        expect(page.locator("mark:visible")).to_have_text("Three")
        expect(page.locator(f"{shown} mark")).to_be_visible()
        expect(page.get_by_text(MARKUP).filter(visible=True)).to_have_count(4)
        page.get_by_label("Raw text").check()
    expect(page.locator("body")).to_contain_text("judge, model-made: alpha is best")
    assert page.locator("img").evaluate("image => image.naturalWidth") == 30
    assert (page.locator("script").count(), [u for u in asked if not u.startswith("data:")]) == (
        0,
        [path.as_uri()],
    )


def test_the_erasure_fold_stays_open_and_the_preview_forgets_what_was_erased(arena, url, blank_page):
    page = blank_page
    vote(arena, compare(arena).id, ME, 0)
    page.goto(f"{url}#/data")
    page.get_by_text("Erase a person, an import or a picture").click()
    press(page, "Pairwise votes")
    expect(page.locator(".preview h3")).to_have_text("Rows: 1")
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator(".erase").get_by_role("button", name="Erase").click()
    expect(page.locator(".preview")).to_contain_text("There is nothing of this kind yet")
    expect(page.get_by_text("Erased")).to_be_visible()


def test_a_download_that_nobody_fetched_expires(tmp_path):
    for name in ("aa-old.zip", "bb-new.zip"):
        (tmp_path / name).touch()
    os.utime(tmp_path / "aa-old.zip", (0, 0))
    clear_expired(tmp_path)
    assert [path.name for path in tmp_path.glob("*.zip")] == ["bb-new.zip"]
