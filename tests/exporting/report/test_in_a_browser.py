"""The report in headless Chromium, from a file and with no network, on a desktop and on a phone."""

import shutil

import numpy as np
import pytest
from logs import lap
from reports import BROWSER_FLAGS, loaded, run

from trainview.exporting.report import video
from trainview.exporting.report.page import write_report

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"},
    "phone": {
        "viewport": {"width": 360, "height": 740},
        "color_scheme": "dark",
        "has_touch": True,
        "is_mobile": True,
    },
}
NAMES = ["</script><script>ran = true</script>", "=1+1 <b>速い</b> &amp;"]
CHANNEL = "<i onmouseover='ran = true'>volts</i>"
FAST, SLOW = lap(), lap(slow=(6, 8, 0.5))
LENGTH = FAST["s"][-1]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("browser tests need chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)


@pytest.fixture(scope="module")
def reports(browser, tmp_path_factory):
    """A folder with `video.html`, whose video has few frames, and `plain.html`, which has none."""
    folder = tmp_path_factory.mktemp("reports")
    runs = [run(name, log, **{CHANNEL: np.sin(log["s"])}) for log, name in zip([FAST, SLOW], NAMES)]
    compared = loaded(*runs, channels=CHANNEL)
    told = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(video, "MAX_DRAWN_FRAMES", 20)
        write_report(
            compared, folder / "video.html", with_video=True, progress=lambda *step: told.append(step)
        )
    assert [done for done, _ in told] == list(range(1, told[0][1] + 1))
    write_report(compared, folder / "plain.html", with_video=False)
    return folder


class Visit:
    """A report that is open on a device."""

    def __init__(self, page, is_touched):
        self.page, self.is_touched = page, is_touched
        self.has_video = page.locator("video").count() > 0

    def press(self, selector, across=0.5):
        target = self.page.locator(selector).first
        target.evaluate("element => element.scrollIntoView({block: 'center'})")
        box = target.bounding_box()
        self.press_at(box["x"] + across * box["width"], box["y"] + box["height"] / 2)

    def press_at(self, x, y):
        (self.page.touchscreen.tap if self.is_touched else self.page.mouse.click)(x, y)

    def middle(self, selector):
        box = self.page.locator(selector).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def assert_is_at(self, distance):
        """The video, the readout and the cursor, which is measured against Plotly's own axis."""
        if self.has_video:
            self.page.wait_for_function("!document.querySelector('video').seeking")
        time = self.page.evaluate("document.querySelector('video')?.currentTime ?? timeline.valueAsNumber")
        assert time == pytest.approx(np.interp(distance, FAST["s"], FAST["t"]), abs=0.1)
        assert float(self.page.inner_text("#distance")) == pytest.approx(distance, abs=0.2)
        area = self.page.locator(".nsewdrag").first.bounding_box()
        share = (self.middle(".cursor")[0] - area["x"]) / area["width"]
        assert np.interp(share, [0, 1], self.ranges[0]) == pytest.approx(distance, abs=0.2)

    @property
    def ranges(self):
        return self.page.locator(".plot").evaluate_all("plots => plots.map(plot => plot.layout.xaxis.range)")


@pytest.fixture(scope="module", params=["video desktop", "video phone", "plain phone"])
def opened(request, browser, reports):
    """The visit; and a list of its errors, and of its requests for anything but itself."""
    name, device = request.param.split()
    address = (reports / f"{name}.html").as_uri()
    faults = []
    with browser.new_context(offline=True, **DEVICES[device]) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request",
            lambda asked: asked.url.startswith((address, "blob:", "data:")) or faults.append(asked.url),
        )
        page.goto(address)
        if name == "video":
            page.wait_for_function("document.querySelector('video').videoWidth > 0")
        yield Visit(page, device == "phone"), faults


@pytest.fixture
def visit(opened):
    visit, faults = opened
    yield visit
    assert not faults


def test_names_stay_text_and_nothing_is_wider_than_the_screen(visit):
    page = visit.page
    page.locator(".plot").last.hover()
    assert page.locator(".lap .name").all_inner_texts() == NAMES
    assert page.locator("#lap-times tbody th").all_inner_texts() == NAMES
    assert page.locator(".quantity").last.inner_text().strip() == CHANNEL
    assert page.title() == " · ".join(NAMES) and page.evaluate("typeof ran") == "undefined"
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_hovered_figure_has_the_card_s_colour_which_stands_out_from_every_lap_s(visit):
    colours = visit.page.locator(".plot").first.evaluate(
        "plot => plot.data.map(line => line.hoverlabel.font.color)"
    )
    assert set(colours) == {"#181c24" if visit.is_touched else "#ffffff"}


def test_only_a_mouse_drags_to_zoom_since_a_finger_must_scroll(visit):
    assert visit.page.locator(".plot").first.evaluate("plot => !plot.layout.dragmode") == visit.is_touched


def test_a_click_on_a_plot_seeks(visit):
    for selector, share in [(".gap .nsewdrag", 0.7), (".channel .nsewdrag", 0.2)]:
        visit.press(selector, share)
        visit.assert_is_at(share * LENGTH)


def test_a_click_on_the_map_seeks_and_brings_the_dot(visit):
    visit.page.locator("#map").evaluate("map => map.scrollIntoView({block: 'center'})")
    place = visit.page.locator(".road").evaluate(
        """road => {
            const {x, y} = road.getPointAtLength(0.6 * road.getTotalLength()).matrixTransform(road.getScreenCTM());
            return [x, y];
        }"""
    )
    visit.press_at(*place)
    visit.assert_is_at(0.6 * LENGTH)
    assert visit.middle(".dot[data-lap='0']") == pytest.approx(place, abs=3)
    assert visit.middle(".dot[data-lap='1']") != pytest.approx(place, abs=3)


def test_a_click_on_a_corner_s_row_seeks(visit):
    row = "#corners tbody tr:nth-child(3)"
    visit.press(row)
    visit.assert_is_at(float(visit.page.get_attribute(row, "data-seek")))
    assert visit.page.inner_text("#corners .current th").startswith("3 ")


def test_playing_moves_the_cursor_and_the_dot(visit):
    visit.press(".speed .nsewdrag", 0.1)
    visit.press("#play")
    dot = visit.page.get_attribute(".dot[data-lap='0']", "cx")
    visit.page.wait_for_function(f"Number(distance.textContent) > {0.13 * LENGTH}")
    visit.press("#play")
    visit.page.wait_for_selector("#play[aria-pressed=false]")
    visit.assert_is_at(float(visit.page.inner_text("#distance")))
    assert visit.page.get_attribute(".dot[data-lap='0']", "cx") != dot


def test_the_plots_zoom_together_and_still_seek(visit):
    visit.press(".gap .nsewdrag", 0.5)
    if visit.is_touched:
        visit.press("#zoom-in")
    else:
        box = visit.page.locator(".gap .nsewdrag").bounding_box()
        visit.page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 40)
        visit.page.mouse.down()
        visit.page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 40, steps=2)
        visit.page.mouse.up()
    visit.page.wait_for_selector("#zoom-reset:enabled")
    np.testing.assert_allclose(visit.ranges, [[0.25 * LENGTH, 0.75 * LENGTH]] * 3, atol=0.2)
    visit.assert_is_at(0.5 * LENGTH)
    visit.press(".speed .nsewdrag", 0.2)
    visit.assert_is_at(0.35 * LENGTH)
    visit.press("#zoom-reset")
    np.testing.assert_allclose(visit.ranges, [[0, LENGTH]] * 3, atol=0.2)
