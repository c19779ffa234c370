"""Time the explorer on an atlas: laying it out, and the page's frames while the whole map is moved.

    python benchmarks/explorer.py large.atlas

It needs Playwright, and `chromium` on the PATH. Chromium draws without a GPU here.
"""

import argparse
import shutil
import statistics
import threading
import time

from playwright.sync_api import sync_playwright

from causal_cartographer import Atlas
from causal_cartographer.atlas.fronts import map_of, names_of
from causal_cartographer.web.guards import Access
from causal_cartographer.web.server import Explorer

# One wheel event for each frame, in and then out. Gives the milliseconds between frames.
ZOOM = """async () => {
  const canvas = document.querySelector("canvas"), gaps = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 120; frame++) {
    const deltaY = frame < 60 ? -20 : 20;
    canvas.dispatchEvent(new WheelEvent("wheel", {deltaY, clientX: 480, clientY: 400}));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  for (const end = last + 1500; last < end; ) {
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""


def time_layouts(atlas: Atlas) -> None:
    stages = {
        "load and name": lambda: names_of(atlas),
        "main view": lambda: map_of(atlas).main(),
        "whole map": lambda: map_of(atlas).whole(),
        "largest hub, 3 hops": lambda: map_of(atlas).around(map_of(atlas).sheet.ranked[0], 3),
    }
    for stage, work in stages.items():
        started = time.process_time()
        work()
        print(f"{stage:<22}{time.process_time() - started:6.2f} s of CPU")


def time_frames(address: str) -> None:
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{address}#view=whole&level=variables")
        page.get_by_role("heading", name="All ").wait_for(timeout=300_000)
        page.wait_for_timeout(2000)
        gaps = page.evaluate(ZOOM)
        browser.close()
    moving = gaps[:120]
    median, slow = statistics.median(moving), statistics.quantiles(moving, n=20)[-1]
    print(f"frame while zooming   median {median:.0f} ms, 95th percentile {slow:.0f} ms")
    print(f"redraw when it rests  {max(gaps[120:]):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("atlas")
    with Atlas.open(parser.parse_args().atlas, "none") as atlas:
        time_layouts(atlas)
        explorer = Explorer(atlas, "127.0.0.1", 0, Access())
        threading.Thread(target=explorer.run, daemon=True).start()
        time_frames(explorer.address)
        explorer.stop()


if __name__ == "__main__":
    main()
