"""The page in Chromium. Any console error, pop-up or request to another address fails a test."""

import re
import shutil
import threading
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from causal_cartographer import Atlas
from causal_cartographer.web.guards import Access
from causal_cartographer.web.server import Explorer
from support import ScriptedBackend, atlas_json, reading
from support.exploring import CUT, MARKUP, ODD, OIL, SUPPOSE, bearish

pytestmark = pytest.mark.browser

WHATIF = "#tab=whatif&world=april&do=OPEC+output%3Dup&target=gasoline+prices"
WRITTEN = """
window.written = new Map();
const write = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
  const at = this.getTransform().transformPoint({x, y});
  written.set(text, {x: at.x, y: at.y});
  write.call(this, text, x, y, ...rest);
};
"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need `chromium` on the PATH."
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def serve():
    running = []

    def start(atlas, token=None):
        explorer = Explorer(atlas, "127.0.0.1", 0, Access(token))
        running.append((explorer, threading.Thread(target=explorer.run)))
        running[-1][1].start()
        return explorer.address

    yield start
    for explorer, thread in running:
        explorer.stop()
        thread.join()


@pytest.fixture
def faults():
    return []


@pytest.fixture
def page(browser, imported, serve, faults):
    """It names `imported` and `serve` so that it is closed before they are."""
    opened = browser.new_page(viewport={"width": 1200, "height": 700})
    local = ("http://127.0.0.1:", "data:", "file:", "blob:")
    opened.on("console", lambda said: said.type == "error" and faults.append(said.text))
    opened.on("pageerror", lambda error: faults.append(error.stack))
    opened.on("dialog", lambda box: (faults.append(box.message), box.dismiss()))
    opened.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    opened.add_init_script(WRITTEN)
    yield opened
    seen = list(faults)
    opened.close()
    assert seen == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def choose(page, label, text):
    page.get_by_role("combobox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")


def on_canvas(page, text):
    """Where the canvas last wrote a text."""
    while not page.evaluate("text => written.has(text)", text):
        assert page.evaluate("performance.now()") < 30_000, f"{text} was never drawn"
        page.wait_for_timeout(50)
    return page.evaluate("text => written.get(text)", text)


def read_the_evidence(page):
    choose(page, "Search", "crude")
    expect(page.locator("#map-title")).to_have_text("Drivers and effects of oil prices")
    expect(page.get_by_role("img", name="Trends over time")).to_be_visible()
    press(page, "Evidence that OPEC output lowers oil prices: 1 source")
    expect(page.locator("#link-panel blockquote")).to_have_text(CUT)
    page.locator("#link-panel").get_by_role("button", name="The april report").click()
    expect(page.locator("dialog mark")).to_have_text(CUT)  # emoji come before it
    page.keyboard.press("Escape")


def read_the_markup(page):
    choose(page, "Search", "onerror")
    expect(page.locator("#panel h2")).to_have_text(MARKUP)
    press(page, f"Evidence that {MARKUP} lowers oil prices: 1 source")
    page.locator("#link-panel").get_by_role("button", name="The june report").click()
    expect(page.locator("dialog mark")).to_have_text(ODD)
    expect(page.locator("body img, body script, body b")).to_have_count(0)


def test_search_leads_to_the_quote_in_its_document(page, serve, imported):
    page.goto(serve(imported(OIL), token="a-token-of-some-length"))
    expect(page.locator("#map-title")).to_have_text("The main concepts")
    expect(page.locator("#legend")).to_contain_text(re.compile("sources disagree.*assumed"))
    read_the_evidence(page)
    page.go_back()
    expect(page.locator("#panel h2")).to_be_visible()
    assert "token" not in page.url


def test_markup_in_a_name_or_quote_stays_text(page, serve, imported):
    page.goto(serve(imported(OIL)))
    read_the_markup(page)


def test_the_map_answers_to_pointer_and_keyboard(page, serve, imported):
    page.goto(serve(imported(OIL)))
    canvas, before = page.locator("canvas"), on_canvas(page, "driving")
    page.evaluate("written.clear()")
    canvas.drag_to(canvas, source_position={"x": 9, "y": 9}, target_position={"x": 39, "y": 9})
    after = on_canvas(page, "driving")
    assert after["x"] == pytest.approx(before["x"] + 30)
    canvas.click(position=after)
    expect(page.locator("#map-title")).to_have_text("Drivers and effects of driving")
    on_canvas(page, "−")
    for key in ("ArrowRight", "ArrowRight"):
        canvas.press(key)
    expect(page.locator("#tip")).to_contain_text("oil prices")
    canvas.click(position=on_canvas(page, "−"))
    expect(page.locator("#link-panel h2")).to_have_text("gasoline prices lowers driving")
    canvas.press("Enter")
    expect(page.locator("#panel h2")).to_have_text("oil prices")
    canvas.press("/")
    expect(page.get_by_role("combobox", name="Search")).to_be_focused()


def test_labels_in_a_crowd_never_collide(page, serve, imported):
    page.goto(serve(imported(OIL)))
    boxes = page.evaluate("""async () => {
      const { placeLabels } = await import("./static/labels.js");
      const dot = (_, n) => ({x: n * 37 % 601, y: n * 91 % 397, radius: 3});
      const dots = Array.from({length: 400}, dot);
      return [...placeLabels(dots, () => [70, 14], {width: 600, height: 400, padding: 2}).values()];
    }""")
    assert 40 < len(boxes) < 400
    for a, b in combinations(boxes, 2):
        assert abs(a["x"] - b["x"]) >= 70 or abs(a["y"] - b["y"]) >= 14


def test_a_whatif_previews_then_streams_and_can_be_cancelled_and_shared(page, serve, imported):
    go_on = threading.Event()
    model = ScriptedBackend(lambda request: go_on.wait(60) and bearish(request))
    page.goto(serve(imported(OIL, model)))
    press(page, "What if")
    choose(page, "World", "april")
    choose(page, "Variable to set", "opec")
    choose(page, "Variable to set: value", "up")
    choose(page, "Ask about", "gasoline prices")
    conclusion = page.locator(".conclusion")
    expect(conclusion).to_contain_text("been up, gasoline prices would have been lower")
    assert on_canvas(page, "was down")["x"] < on_canvas(page, "▲ up")["x"]
    page.reload()
    expect(conclusion).to_contain_text("been up, gasoline prices would have been lower")
    assert model.requests == []

    press(page, "Run the model")
    expect(page.get_by_text("The model is at work")).to_be_visible()
    expect(page.locator(".step")).to_have_count(1)
    press(page, "Cancel")
    expect(page.get_by_text("Stopping…")).to_be_visible()
    go_on.set()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    press(page, "Run the model")
    expect(page.locator("#map-title")).to_have_text("What if: the model's answer")
    expect(page.get_by_text("Predicted by model")).to_have_count(2)


def test_a_name_and_a_value_may_both_hold_an_equals_sign(page, serve, imported):
    rule = {"name": "rule for age>=65", "type": "text"}
    page.goto(serve(imported(atlas_json([(rule["name"], "pensions", 1)], [], [rule]))))
    press(page, "What if")
    choose(page, "Variable to set", "rule")
    choose(page, "Variable to set: value", "rate=5%")
    page.reload()
    expect(page.locator(".conclusion")).to_contain_text("If rule for age>=65 had been rate=5%")


def test_a_typed_question_fills_the_form_or_goes_where_its_answer_is(page, serve, imported):
    page.goto(serve(imported(OIL, ScriptedBackend(bearish))) + "#tab=whatif&world=april")
    page.get_by_label("Question").fill(SUPPOSE)
    press(page, "Ask")
    expect(page.get_by_role("combobox", name="Ask about")).to_have_value("gasoline prices")
    expect(page.get_by_text("Predicted by model")).to_have_count(2)
    page.get_by_label("Question").fill("Why did gasoline prices rise?")
    press(page, "Ask")
    expect(page.locator(".explanation")).to_contain_text("because of oil prices")
    page.get_by_label("Question").fill("What drives gasoline prices?")
    press(page, "Ask")
    expect(page.locator("#map-title")).to_have_text("Drivers and effects of gasoline prices")


def test_edits_and_their_undoing(page, serve, imported):
    atlas = imported(OIL)
    before = atlas.export()
    page.goto(serve(atlas) + "#name=driving")
    press(page, "Rename")
    page.get_by_label("New name").fill("traffic")
    page.keyboard.press("Enter")
    expect(page.locator("#panel h2")).to_have_text("traffic")
    press(page, "Undo")
    expect(page.locator("#panel h2")).to_have_text("driving")

    press(page, "Merge")
    choose(page, "Variable to merge in", "weather")
    page.get_by_role("dialog").get_by_role("button", name="Merge").click()
    expect(page.locator("#panel .tag")).to_contain_text("weather")
    press(page, "Evidence that driving raises oil prices: 1 source")
    press(page, "Reject link")
    expect(page.locator("#toast")).to_contain_text("Reject")
    assert ("driving", "oil prices") not in atlas.graph.links

    press(page, "Edits")
    for left in (2, 1):
        expect(page.locator("#panel li button")).to_have_count(left)
        page.locator("#panel li button").first.click()
    expect(page.get_by_text("No corrections yet")).to_be_visible()
    assert atlas.export() == before


def test_a_dropped_file_starts_an_atlas_and_shows_progress(page, serve, monkeypatch):
    reading.use_line_reader(monkeypatch)
    go_on = threading.Event()
    model = ScriptedBackend(lambda request: go_on.wait(60) and reading.answer(request))
    page.goto(serve(Atlas.open("new.atlas", model)))
    expect(page.get_by_text("Start your map")).to_be_visible()
    dropped = page.evaluate_handle("""() => {
      const files = new DataTransfer();
      files.items.add(new File(["Rain raised yields."], "farm.txt"));
      return files;
    }""")
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.get_by_text("Reading document 1 of 1")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Reading document 1 of 1")).to_be_visible()
    go_on.set()
    expect(page.locator("#panel h2")).to_have_text("1 document")
    on_canvas(page, "yields")


def test_a_chosen_report_can_be_read_section_by_section(page, serve, monkeypatch):
    reading.use_line_reader(monkeypatch)
    Path("farms.md").write_text("## North\nRain raised yields.\n## South\nHeat raised costs.")
    page.goto(serve(Atlas.open("new.atlas", reading.backend())) + "#tab=documents")
    page.get_by_label("Make a document of each section").check()
    page.get_by_label("Files to add").set_input_files("farms.md")
    expect(page.locator("#panel h2")).to_have_text("2 documents")


def test_filters_and_analysis(page, serve, imported, faults):
    page.goto(serve(imported(OIL)) + "#tab=analysis")
    expect(page.get_by_text("Share of documents")).to_be_visible()
    press(page, "Structure")
    expect(page.get_by_role("heading", name="Topics")).to_be_visible()
    expect(page.get_by_role("heading", name="Communities")).to_be_visible()
    press(page, "Loops")
    expect(page.locator(".chain")).to_contain_text("balancing")
    press(page, "Paths")
    choose(page, "From", "opec")
    choose(page, "To", "driving")
    press(page, "Find paths")
    page.locator(".chain .name").click()
    expect(page.locator("#map-title")).to_have_text("From OPEC output to driving")

    press(page, "Filters")
    page.get_by_role("dialog").get_by_label("From").fill("2031")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("Dates run from 2020-04-13")
    assert "400" in faults.pop()  # the browser logs every refused request
    page.get_by_role("dialog").get_by_label("From").fill("2020-05")
    page.locator("#home").dispatch_event("click")
    press(page, "Apply")
    expect(page.locator("#active-filters")).to_contain_text("from 2020-05")
    expect(page.locator("#panel")).not_to_contain_text("OPEC output")
    press(page, "Remove the filter from 2020-05")
    expect(page.locator("#panel")).to_contain_text("OPEC output")


def test_a_narrow_page_does_not_scroll_sideways_and_saves_a_picture(page, serve, imported):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(serve(imported(OIL)) + WHATIF)
    expect(page.locator(".conclusion")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    press(page, "Share")
    with page.expect_download() as download:
        press(page, "SVG picture")
    assert "was down" in Path(download.value.path()).read_text("utf-8")
    page.keyboard.press("Escape")
    page.locator("#home").click()
    expect(page.locator("#map-title")).to_have_text("The main concepts")
    press(page, "Share")
    with page.expect_download() as download:
        press(page, "PNG picture")
    assert Path(download.value.path()).read_bytes().startswith(b"\x89PNG")


def test_the_exported_file_works_alone(page, ctg, imported):
    imported(OIL)
    assert ctg("export", "--out", "map.html").status == 0
    page.context.set_offline(True)
    page.goto(Path("map.html").resolve().as_uri())
    on_canvas(page, "OPEC output")
    expect(page.locator("#tabs button")).to_have_text(["Explore", "Documents"])
    read_the_evidence(page)
    read_the_markup(page)
