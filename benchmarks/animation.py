"""The size and speed of an animation of 100,000 visits, in Chromium."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

import qsim as q
from benchmarks.data import Figure
from qsim import examples
from qsim.report.animation import Animation

# A frame's work: the script's, and the browser's until it has painted.
FRAMES = """async () => {
  const { start, end } = player.film.data, costs = [];
  for (let frame = 1; frame <= 200; frame++) {
    await new Promise(requestAnimationFrame);
    const before = performance.now();
    player.goTo(start + ((end - start) * frame) / 200);
    await new Promise((painted) => {
      const channel = new MessageChannel();
      channel.port1.onmessage = painted;
      channel.port2.postMessage(0);
    });
    costs.push(performance.now() - before);
  }
  return costs.sort((a, b) => a - b)[189];
}"""


@contextmanager
def opened(animation: Animation, width: int = 1280) -> Iterator[tuple[Page, float]]:
    """The page, and the seconds that it took to show its first frame."""
    with (
        TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        animation.save(file := Path(folder, "run.html"))
        page = browser.new_page(viewport={"width": width, "height": 900})
        start = time.perf_counter()
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        yield page, time.perf_counter() - start


def figures() -> Iterator[Figure]:
    for name in ("job-shop", "plant", "inventory"):
        model = examples.load(name)
        animation = q.run(model).animate(end=1000 * model.run.until)
        with opened(animation) as (page, seconds):
            name += f", {page.evaluate('player.film.job.length'):,} visits"
            yield Figure(f"{name}: MB", len(animation._html.encode()) / 1e6, 10)
            yield Figure(f"{name}: seconds to open", seconds, 2)
            yield Figure(f"{name}: ms for a frame, 95th percentile", page.evaluate(FRAMES), 20)
