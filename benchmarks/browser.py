"""The application in Chromium, on the human interactome: from the click to the picture, and panning."""

import shutil
import statistics
from collections.abc import Iterator

from playwright.sync_api import Page, sync_playwright

import cellwiring.api as cw
from benchmarks.harness import Bench, Figure
from tests.api.conftest import QUIET
from tests.serving import served

CLICK_TO_PICTURE = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  document.querySelector(".submit").click();
  while (!document.querySelector(".node")) await frame();
  await frame();
  return (performance.now() - start) / 1000;
}"""
FRAMES_OF_A_PAN = """async () => {
  const send = (target, type, x) =>
    target.dispatchEvent(new MouseEvent(type, { bubbles: true, view: window, clientX: x, clientY: 400 }));
  const times = [];
  send(document.querySelector(".window"), "mousedown", 300);
  for (let step = 0; step <= 120; step++) {
    send(window, "mousemove", 300 + 200 * Math.sin(step / 20));
    times.push(await new Promise(requestAnimationFrame));
  }
  send(window, "mouseup", 300);
  return 120000 / (times.at(-1) - times[0]);
}"""


def run(bench: Bench) -> Iterator[Figure]:
    bench.load_wnt()
    cw.reconstruct(interactome="human", pathway="Wnt", k=5000, name="panned", replace=True)
    with served() as service, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET.split())
        yield from measured(browser.new_page(viewport={"width": 1400, "height": 860}), service.url)


def measured(page: Page, url: str) -> Iterator[Figure]:
    times = []
    for _ in range(6):
        page.goto(f"{url}/#/ask/reconstruct?interactome=human&pathway=Wnt&name=clicked&replace=true")
        page.locator(".submit").wait_for()
        times.append(page.evaluate(CLICK_TO_PICTURE))
    work, warm = "Application: from Run to 100 Wnt paths on screen", statistics.median(times[1:])
    yield Figure(f"{work}, a new server's first", f"{times[0]:.3g} s", "", "", "", None)
    yield Figure(work, f"{warm:.3g} s", "", "", "under 1 s", warm < 1)
    page.goto(f"{url}/#/runs/panned?of=edges&k=2000")
    page.locator(".edge").nth(1999).wait_for(state="attached")
    rate = statistics.median(page.evaluate(FRAMES_OF_A_PAN) for _ in range(3))
    work = "Application: panning 2,000 edges, without a GPU"
    yield Figure(work, "", "", f"{rate:.0f} frames a second", "30 or more", rate >= 30)
