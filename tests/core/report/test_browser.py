"""report.html in headless Chromium."""

import json
import os
import shutil

import pytest

from foldgap.report.outputs import write_report

webdriver = pytest.importorskip("selenium.webdriver")
CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="chromium or chromedriver is not on PATH")

QUIET = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in ["headless", *QUIET.split(), *["no-sandbox"] * as_root]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as started:
        yield started


@pytest.fixture(scope="module")
def address(awkward, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    write_report(awkward, folder, figures=True, predictions=False)
    return (folder / "report.html").as_uri()


@pytest.mark.parametrize("width", [1280, 375])
def test_the_page_fits_shows_its_figures_and_asks_for_nothing(browser, address, width):
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get(address)
    browser.execute_script("for (const each of document.querySelectorAll('details')) each.open = true")
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = [each["params"]["request"]["url"] for each in events if each["method"] == "Network.requestWillBeSent"]
    assert [url for url in asked if not url.startswith("data:")] == [address]
    assert browser.get_log("browser") == []
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    widths = browser.execute_script("return [...document.images].map(image => image.naturalWidth)")
    assert widths and all(widths)
    assert browser.find_element("css selector", "h1").text == "<script>alert(1)</script>"


def test_tables_sort_both_ways_with_missing_values_last(browser, address):
    browser.get(address)
    table = browser.find_element("css selector", "table")

    def sorted_by(name):
        headers = table.find_elements("css selector", "th button")
        at = [each.get_attribute("textContent") for each in headers].index(name)
        headers[at].send_keys("\n")
        return browser.execute_script(
            "return [...arguments[0].tBodies[0].rows].map(row => row.cells[arguments[1]].textContent)", table, at
        )

    for descending in (False, True):
        *values, failed, failed_too = sorted_by("roc_auc")
        assert values == sorted(values, key=float, reverse=descending) and len(set(values)) > 2
        assert failed == failed_too == "n/a"
    names = [name for name in sorted_by("Learner") if name[0].isalpha()]
    assert names == sorted(names)
