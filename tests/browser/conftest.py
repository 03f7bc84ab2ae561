import pytest

from tests.browser.harness import chromium, new_visitor, serving


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    with serving() as started:
        yield started


@pytest.fixture
def visitor(browser):
    """Makes pages. No page may have a script error, or ask anything of another host."""
    pages = []

    def make(**options):
        pages.append(new_visitor(browser, **options))
        return pages[-1]

    yield make
    own = ("http://127.0.0.1:", "ws://127.0.0.1:", "blob:", "data:", "file:")
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []
    assert [url for page in pages for url in page.requested if not url.startswith(own)] == []


@pytest.fixture
def page(visitor):
    return visitor()
