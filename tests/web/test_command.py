"""`repaso web` as a process."""

import os
import re
import signal
import subprocess
import sys
import threading
import time

import httpx2

from repaso.web.server import Server

WEB = [sys.executable, "-m", "repaso", "web"]


def test_it_prints_its_address_opens_the_browser_and_stops_quietly(home, repaso):
    (browser := home / "browser").write_text(f'#!/bin/sh\necho "$1" > {home}/part && mv {home}/part {home}/opened\n')
    browser.chmod(0o755)
    with subprocess.Popen(
        WEB,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"BROWSER": str(browser)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            address = server.stdout.readline().strip()
            port, token = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=([\w-]{32})", address).groups()
            second = repaso("web", "--no-open", "--port", port, status=2)
            for _ in range(600):
                if (home / "opened").exists():
                    break
                time.sleep(0.1)
            opened = httpx2.get((home / "opened").read_text().strip(), follow_redirects=True, timeout=60)
        finally:
            server.send_signal(signal.SIGINT)
        said = server.communicate(timeout=60)[1]
    assert str(opened.url) == address and "Nothing waits for you." in opened.text
    assert server.returncode == 0 and said.count("\n") == 1 and token not in said
    assert "Leave out --port" in second.stderr


def test_a_page_that_goes_unused_stops_by_itself(world):
    server = Server(world.workspace, idle_minutes=60)
    server.guard.last_used -= 3601
    (thread := threading.Thread(target=server.run, daemon=True)).start()
    thread.join(60)
    assert not thread.is_alive()


def test_only_a_request_with_the_token_counts_as_use(site):
    site.guard.last_used = 0
    assert site.client.get("/").status_code == 403 and site.guard.last_used == 0
    assert site.get("/") and site.guard.last_used > 0
