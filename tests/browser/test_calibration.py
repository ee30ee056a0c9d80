from playwright.sync_api import expect

import arena as api
from tests.support.labelled import agreeable, rows_of, write_table
from tests.support.pages import follow, press


def test_labels_are_uploaded_the_point_is_moved_and_the_audit_follows(url, blank_page, chat, tmp_path):
    page, rows = blank_page, rows_of(70, 30)
    for row in rows[:2]:
        row["caption"] = "A kite."
    chat.play("qwen-x", agreeable)
    table = write_table(tmp_path, rows)
    with api.open() as lab:
        audit = lab.audit(table, verifier="qwen-x")
    paid, panel = len(chat.requests), page.locator(".calibration")
    page.goto(f"{url}#/verify/audit-{audit.id}")
    page.get_by_text("Calibrate this verifier on your labels").click()
    panel.locator("input[multiple]").set_input_files([table, *tmp_path.glob("*.png")])
    expect(panel.get_by_role("row", name="This point")).to_contain_text("97.1%", timeout=60_000)
    expect(panel).to_contain_text("Labelled captions that change: 32")
    press(page, "Apply to this audit")
    expect(page.locator(".audited del").first).to_contain_text("dog", timeout=60_000)

    panel.get_by_role("slider").fill("100")
    expect(panel.get_by_role("row", name="This point")).to_contain_text("0.0%[0.0%")
    press(page, "Use this point")
    expect(page.get_by_role("button", name="Use this point")).to_be_disabled()
    follow(page, "Audits")
    expect(page.get_by_label("Model 1", exact=True)).to_have_value("qwen-x")  # as the one that is measured
    page.go_back()  # to the panel, still open
    press(page, "Remove the calibration")
    expect(panel).to_contain_text("The built-in rules are in use again.")
    assert len(chat.requests) == paid
