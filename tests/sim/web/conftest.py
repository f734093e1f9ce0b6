import contextlib

import pytest

from studio2.cli import main
from tests.installed import optional_module

from .visitor import DESKTOP, Visitor, chromium, serving


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def make_site(tmp_path_factory):
    optional_module("ziglang")

    def make(*arguments, publish=("--publish", "source,roms")):
        folder = tmp_path_factory.mktemp("site")
        assert main(["web", *map(str, arguments), *publish, "-o", str(folder)]) == 0
        return folder

    return make


@pytest.fixture(scope="package")
def site(make_site):
    return make_site()


@pytest.fixture
def visit(browser, site):
    """No visit may leave an error, or fetch anything but the site's own files."""
    visits = []
    with contextlib.ExitStack() as stack:

        def visit(site=site, device=DESKTOP, script="", beside=None):
            """`beside` is a visitor in whose browser this is another tab."""
            if beside:
                context, address = beside.page.context, beside.address
            else:
                address = stack.enter_context(serving(site))
                context = stack.enter_context(browser.new_context(**device))
            visitor = Visitor(context, address, script)
            visits.append((visitor, address.removesuffix("index.html")))
            return visitor

        yield visit
    for visitor, home in visits:
        assert not visitor.faults
        assert all(verb == "GET" and url.startswith(home) for verb, url in visitor.requests)
