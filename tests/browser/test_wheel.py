import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.harness import SEVEN, draw, press, running_server, status


def test_the_main_job_from_an_installed_wheel(browser, tmp_path):
    site = tmp_path / "site"
    python = [sys.executable, "-m"]
    root = Path(__file__).parents[2]
    subprocess.run(
        [*python, "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=root, check=True
    )
    (wheel,) = tmp_path.glob("mlp_lab-*.whl")
    subprocess.run(
        [*python, "pip", "install", "--no-deps", "--no-compile", "--target", site, wheel],
        check=True,
    )

    command = [str(next(site.glob("*/mlp-lab*"))), "--no-browser", "--port"]
    with (
        running_server(command, {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": ""}) as server,
        browser.new_page() as page,
    ):
        page.goto(server.url + "/?preset=quick")
        press(page, "Train")
        expect(status(page, "message")).to_have_text("Finished 2 epochs.")
        page.get_by_role("link", name="Now draw a digit for it").click()
        expect(page.locator(".reader")).to_contain_text("Run 1")
        draw(page, SEVEN)
        expect(page.locator("output")).to_have_text("7")
    # Only the copy that really ran has been compiled.
    assert list((site / "mlp/ui/__pycache__").glob("server.*"))
