"""Real Chromium, which fails the test on any script error or outside request."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.machine import lacking

# The headless shell is Chromium without its windows and menus, so it is cheaper to run.
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "google-chrome"))), None
)
needs_chromium = lacking(not CHROMIUM and "Chromium is not installed")
expect.set_options(timeout=30_000)


@contextmanager
def browsing(**options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page, problems = browser.new_context(**options).new_page(), []

        def check_request(request):
            if not request.url.startswith(("file:", "data:", "http://127.0.0.1:", "https://127.0.0.1:")):
                problems.append(request.url)

        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on("request", check_request)
        yield page
    assert not problems, problems
