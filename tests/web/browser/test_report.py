"""The report view."""

from playwright.sync_api import expect

from tests.web.browser.support import get_button


def test_the_report_ranks_cells_and_waits_for_an_update(server, page_opener):
    # Brann wins with a chance of a tenth of his aim plus his luck.
    page = page_opener(server.get_page_url(ruleset="duel"))
    page.get_by_role("heading", name="Report").click()
    report = page.locator("#report")
    best_play = report.get_by_role("row").filter(has_text="best play")
    expect(best_play).to_contain_text("10.00%")
    expect(report.get_by_role("row").filter(has_text="Brann.aim")).to_contain_text("+10.00")
    expect(report.locator("ol li").first).to_contain_text("aim")

    page.get_by_label("aim of Brann").fill("6")
    get_button(page, "Update the report").click()
    expect(best_play).to_contain_text("60.00%")
    with page.expect_download() as download:
        get_button(page, "Download the report").click()
    assert "60.00%" in download.value.path().read_text("utf-8")
