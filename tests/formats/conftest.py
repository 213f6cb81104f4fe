import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def view(browser, tmp_path):
    """Opens a repository's report. The test fails if the page logs an error or asks for anything but itself."""
    trouble, pages = [], []

    def open_report(repo, *options, cwd="", **settings):
        file = tmp_path / "report.html"
        assert repo.run("check", "--output", f"html={file}", *options, cwd=cwd).exit_code in (0, 1)
        page = browser.new_page(offline=True, **settings)
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
        page.goto(file.as_uri())
        pages.append(page)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert trouble == []
