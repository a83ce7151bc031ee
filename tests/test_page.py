import pytest
from browser import CHROMIUM, DRIVER, open_browser

from newground.options import MODES
from newground.report.html_page import to_html
from newground.results import Result

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="chromium and chromedriver are not both on PATH"
)
MARKUP = "</pre></script><img src=x>"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with open_browser(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def test_a_difference_shows_as_text(browser, write, cli, tmp_path):
    left = write("<i>old.lp", f'{{ p("{MARKUP}") }}.')
    cli("check", left, write("new.lp", ":- not q. q. % new"), "--json", "r.json")
    cli("report", "r.json", "--html", "r.html")
    browser.call("/url", url=(tmp_path / "r.html").as_uri())
    assert browser.visible("img, i") == []
    assert MARKUP in browser.visible("del")[0]
    browser.click("#grid a")
    browser.call("/refresh")
    left, right = browser.visible(".programs pre")
    assert MARKUP in left and "% new" in right


def test_filters_on_3000_results(browser, write):
    modes = list(MODES)[:15]
    results = [
        Result(
            case=f"case{number}",
            mode=mode,
            verdict="different" if number % 50 == 7 and mode in modes[:2] else "equivalent",
            message=f"message {number} {mode}",
        )
        for number in range(200)
        for mode in modes
    ]
    browser.call("/url", url=write("r.html", "".join(to_html(results, True))).as_uri())
    assert len(browser.visible("#grid a")) == 3000
    assert len(browser.visible("section")) == 8
    browser.click("#r20, a[href='#r20']")
    assert browser.visible("section pre") == [f"message 1 {modes[5]}"]
    browser.click("#back a")
    browser.click("input[value=equivalent]")
    assert browser.visible("#grid tbody th") == ["case7", "case57", "case107", "case157"]
    browser.type("#search", "CASE1")
    browser.click("#mode option[value='1']")
    assert browser.visible("section pre") == [f"message {n} {modes[1]}" for n in (107, 157)]
    assert browser.visible("#shown") == ["2 shown"]
