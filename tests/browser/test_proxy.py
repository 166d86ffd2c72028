"""A class behind nginx with HTTPS, configured by the manual's own text."""

import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.harness import CLASSROOM, free_port, press, running_server, status
from tests.support import wait_until

MANUAL = Path(__file__).parents[2] / "docs/teaching.md"
NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed")
def test_a_student_trains_through_the_proxy_and_is_not_the_teacher(browser, tmp_path):
    port, key = free_port(), str(tmp_path / "key.pem")
    url = f"https://127.0.0.1:{port}"
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=lab"
    subprocess.run([*certify.split(), "-keyout", key, "-out", key], check=True, capture_output=True)

    with running_server([*CLASSROOM[:-1], "--public-url", url, "--port"]) as server:
        block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
        block = re.sub(r"/etc/ssl/lab\.\w+", key, block.replace("8501", str(server.port)))
        block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
        alone = f"daemon off; master_process off; pid {tmp_path / 'pid'}; events {{}}"
        (tmp_path / "conf").write_text(f"{alone} http {{ access_log off; {scratch} {block} }}")
        with (
            subprocess.Popen([NGINX, "-c", tmp_path / "conf", "-e", "stderr"]) as nginx,
            browser.new_page(ignore_https_errors=True) as page,
        ):
            try:
                wait_until(lambda: is_listening(port), 10)
                assert server.teachers_link.startswith(url)
                page.goto(url + "/class")
                expect(page).to_have_url(url + "/join")
                page.get_by_label("Class code").fill(server.code)
                page.get_by_label("Nickname").fill("Ada")
                page.get_by_role("button", name="Join").click()
                press(page, "Train")
                expect(status(page, "message")).to_have_text("Finished 2 epochs.")
                assert page.request.get(url + "/lab/class/results.csv").status == 403
                (cookie,) = (c for c in page.context.cookies() if c["name"] == "mlp_lab_pass")
                assert cookie["secure"]
                assert cookie["httpOnly"]
            finally:
                nginx.terminate()


def is_listening(port):
    with socket.socket() as line:
        return line.connect_ex(("127.0.0.1", port)) == 0
