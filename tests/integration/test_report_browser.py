"""drift.html in a real browser. Needs Chromium, and no lab."""

import shutil

import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report import fleet
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.files import write_report
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.model import Report
from playwright.sync_api import expect, sync_playwright

from tests.unit.report.samples import AWKWARD_NAMES, OPEN_PORT, awkward, estate, meddled, report_of

pytestmark = pytest.mark.exhaustive

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
LABELS_OUTSIDE_THEIR_CARD = """() => [...document.querySelectorAll('.node text')].filter(text =>
    text.getBoundingClientRect().right > text.closest('.card').querySelector('.frame').getBoundingClientRect().right
).map(text => text.textContent)"""
LOWEST_CONTRAST = """() => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const luminance = colour => channels(colour).slice(0, 3).map(c => ((c / 255 + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const behind = element => {
        const colour = getComputedStyle(element).backgroundColor;
        return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
    };
    const shown = 'h1, h2, small, th, td, .badge, .line, .tile b, .id, .remark';
    return Math.min(...[...document.querySelectorAll(shown)].map(element => {
        const pair = [getComputedStyle(element).color, behind(element)].map(luminance);
        return Math.max(...pair) / Math.min(...pair);
    }));
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.fail("These tests need chromium on PATH. On Debian: apt-get install chromium", pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def show(browser, tmp_path):
    """Open a report, and check afterwards that the page asked for nothing else and logged nothing."""
    pages, noise = [], []

    def show(report, width=1280, **options):
        address = write_report(report, tmp_path)["html"].as_uri()
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
        page.on("request", lambda request: request.url == address or noise.append(request.url))
        page.on("console", lambda message: noise.append(message.text))
        page.goto(address)
        pages.append(page)
        return page

    yield show
    for page in pages:
        page.close()
    assert noise == []


def test_a_marked_resource_leads_to_its_details_without_scripts(show):
    page = show(report_of(estate()), java_script_enabled=False)
    expect(page.locator("h1")).to_have_text("6 of 61 resources drifted")
    expect(page.locator("svg a")).to_have_count(6)

    page.locator("svg a", has_text="app1-web3").click()
    details = page.locator("article:target")
    expect(details).to_be_in_viewport()
    expect(details.locator("del")).to_have_text(['debug: "1"', "tier: db", "default"])
    expect(details.locator("ins")).to_have_text(["tier: web"])
    expect(page.locator("#unmanaged")).to_contain_text("scratch")
    expect(page.locator("#unchecked")).to_contain_text("userdata cannot be read back")


def test_risks_come_first_in_words_and_each_resource_appears_once(show):
    page = show(report_of(meddled()), java_script_enabled=False)
    expect(page.locator("h1")).to_have_text("5 of 61 resources drifted")
    expect(page.locator("h2")).to_contain_text(["Exposes the stack", "Endangers the stack", "Other drift", "Topology"])
    expect(page.locator("article .name")).to_have_text(
        ["app1-api tcp/5432", "app1-web1", "app1-api", "app1", "app1-data0"]
    )
    expect(page.locator("#exposes article .sentence")).to_have_text(OPEN_PORT)
    expect(page.locator("#exposes article")).to_be_in_viewport()
    expect(page.locator("#unmanaged .name")).to_have_text(["app1"])
    expect(page.locator("#unchecked summary")).to_contain_text(["another user", "15 times"])

    page.locator("svg a.undeclared", has_text="app1-data0").click()
    details = page.locator("article:target")
    expect(details).to_contain_text("A volume never shrinks.")
    details.get_by_text("Values").click()
    expect(details.locator("del")).to_be_visible()


def test_five_hundred_findings_are_reached_by_risk_and_kind(show):
    page = show(report_of(meddled(100)))
    expect(page.locator("article")).to_have_count(500)
    expect(page.locator("#unchecked summary")).to_have_count(2)
    expect(page.locator("#topology details[open]")).to_have_count(3)
    page.get_by_role("link", name="lb_listener: 100").click()
    expect(page.locator("#endangers article:target")).to_be_in_viewport()


def test_a_large_estate_opens_only_the_parts_that_drifted(show):
    page = show(report_of(estate(10)))
    expect(page.locator("svg a:visible")).to_have_count(6)
    quiet = page.locator("details", has_text="app7-web0")
    expect(quiet.locator("svg")).to_be_hidden()
    quiet.locator("summary").click()
    expect(quiet.locator("svg")).to_be_visible()


@pytest.mark.parametrize("width", [375, 1280])
def test_awkward_names_stay_text_and_stay_in_place(show, width):
    page = show(report_of(awkward()), width)
    assert page.locator("script, img").count() == 0
    assert page.locator("article .name").all_text_contents()[:5] == AWKWARD_NAMES[:5]
    assert f"{AWKWARD_NAMES[2]}: changed" in page.locator("svg a title").all_text_contents()[2]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(LABELS_OUTSIDE_THEIR_CARD) == []


def test_light_and_dark_differ_and_both_are_legible(show):
    pages = [show(report_of(estate(), meddled()), color_scheme=scheme) for scheme in ("light", "dark")]
    assert len({page.evaluate("getComputedStyle(document.body).backgroundColor") for page in pages}) == 2
    assert min(page.evaluate(LOWEST_CONTRAST) for page in pages) >= 4.5  # WCAG AA


@pytest.mark.parametrize(
    ("report", "headline"),
    [
        (report_of({"graph": estate()["graph"]}), "No drift in 60 resources"),
        (report_of(meddled() | {"changes": []}, undeclared_is_drift=False), "3 undeclared, not counted as drift"),
        (report_of(), "No resource was compared"),
        (Report.unfinished("shop"), "The audit is incomplete"),
    ],
)
def test_the_headline_gives_the_verdict(show, report, headline):
    expect(show(report).locator("h1")).to_have_text(headline)


def test_a_fleet_lists_its_worst_hosts_first_and_leads_to_their_drift(show):
    audits = {"a-clean": report_of({"graph": estate()["graph"]}), AWKWARD_NAMES[0]: report_of(estate())}
    page = show(fleet.join(audits.items(), ["z-lost"], None))
    expect(page.locator("h1")).to_have_text("The audit is incomplete")
    expect(page.locator("#hosts .name")).to_have_text(["z-lost", AWKWARD_NAMES[0], "a-clean"])
    page.get_by_role("link", name="6 of 61 drifted").click()
    expect(page.locator("article:target .host")).to_have_text(AWKWARD_NAMES[0])
