"""The app behind a real nginx with a login, set up as docs/hosting.md shows."""

import base64
import hashlib
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from socket import create_connection

import pytest
from playwright.sync_api import expect

from core.cli.launch import PUBLIC_URL_VARIABLE
from tests.browser.harness import (
    ROOT,
    chromium,
    free_port,
    go_to,
    handle,
    new_visitor,
    press,
    running,
    serving,
    upload,
    visit,
)
from tests.made_up import mixed

NGINX = shutil.which("nginx") or "/usr/sbin/nginx"
# Chromium itself takes any name under localhost for this machine.
NAME = "lab.localhost"
LOGIN = {"username": "ada", "password": "sesame"}


def documented(path, app_url):
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    return block.replace("/lab/", f"{path}/").replace("http://127.0.0.1:8501", app_url)


@contextmanager
def nginx(folder, port, location):
    digest = base64.b64encode(hashlib.sha1(LOGIN["password"].encode()).digest()).decode()
    (folder / "logins").write_text(f"{LOGIN['username']}:{{SHA}}{digest}\n")
    spools = "".join(
        f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {spools}"
        f" server {{ listen 127.0.0.1:{port}; auth_basic lab;"
        f" auth_basic_user_file {folder}/logins; {location} }} }}"
    )
    process = subprocess.Popen([NGINX, "-e", folder / "errors", "-c", folder / "nginx.conf"])
    try:
        while process.poll() is None:
            with suppress(OSError), create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield
    finally:
        process.terminate()
        process.wait()


def by_command(public, monkeypatch):
    return serving("--public-url", public)


def by_variable(public, monkeypatch):
    monkeypatch.setenv(PUBLIC_URL_VARIABLE, public)
    port = free_port()
    flags = [f"--server.port={port}", "--server.headless=true"]
    return running([sys.executable, "-m", "streamlit", "run", "app.py", *flags], port)


@pytest.mark.parametrize(("start", "path"), [(by_command, "/team/lab"), (by_variable, "")])
def test_a_visitor_works_through_the_proxy(start, path, tmp_path, monkeypatch):
    port = free_port()
    public = f"http://{NAME}:{port}{path}"
    mixed(30_000).to_csv(tmp_path / "mine.csv", index=False)
    with (
        start(public, monkeypatch) as server,
        nginx(tmp_path, port, documented(path, server.url)),
        chromium() as browser,
    ):
        page = new_visitor(browser, http_credentials=LOGIN)
        visit(page, public)
        expect(handle(page)).to_be_visible()
        press(page, "QR code")
        expect(page.get_by_role("dialog")).to_contain_text(public)

        visit(page, f"{public}/data")
        expect(page.get_by_text("Your file goes to the machine")).to_contain_text(public)
        upload(page, tmp_path / "mine.csv")
        press(page, "Train")
        expect(handle(page)).to_be_visible()
        page.reload()
        expect(page.locator(".in-force")).to_contain_text("mine.csv")
        go_to(page, "Model")
        assert page.url.startswith(f"{public}/model")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save as CSV").first.click()
        assert "age" in saved.value.path().read_text()
        assert {url.split("/")[2] for url in page.requested if url.startswith(("http", "ws"))} == {
            f"{NAME}:{port}"
        }
