import pytest
from playwright.sync_api import expect

from mlp.export.report import report
from tests.browser.harness import DESKTOP, PHONE
from tests.export.samples import AWKWARD, table_model

NAME = " ".join(AWKWARD)


@pytest.mark.parametrize(
    ("classes", "device"),
    [(AWKWARD, DESKTOP), ([*AWKWARD, *(f"{'long' * 20} {n}" for n in range(96))], PHONE)],
    ids=["few classes", "many classes on a phone"],
)
def test_the_report_opens_offline_and_names_stay_text(browser, tmp_path, classes, device):
    path = tmp_path / "report.html"
    path.write_bytes(report(table_model(classes, epochs=2), NAME, NAME))
    with browser.new_context(offline=True, **device) as context:
        page, problems, addresses = context.new_page(), [], []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))  # blocked requests too
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(path.as_uri())

        expect(page.locator(".scatterlayer .js-line")).to_have_count(5)  # two each, and the spacer
        assert page.locator("h1").text_content() == NAME
        assert page.locator("header b").text_content() == NAME
        assert page.locator("#confusion .listing b").all_text_contents() == list(classes)
        assert page.locator("#weights li").first.text_content() == AWKWARD[0]
        expect(page.locator(".matrix")).to_be_visible()
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
        assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
    assert problems == []
    assert [a for a in addresses if not a.startswith("data:")] == [path.as_uri()]
