"""Film the README's animation: python -m benchmarks.picture FILE.gif"""

import io
import sys

from PIL import Image

import qsim as q
from benchmarks.animation import opened
from qsim import examples

FRAMES, STEP, START = 80, 0.3, 430  # in the model's minutes


def main(path: str) -> None:
    model = examples.load("plant").with_values(
        {"orders.kind": {"choice": {"standard": 2, "rush": 1}}, "start_time": "0:00"}
    )
    frames = []
    with opened(q.run(model).animate(START, START + FRAMES * STEP), 1240) as (page, _):
        bottom = page.locator("#key").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1240, "height": bottom["y"] + bottom["height"] + 10}
        for frame in range(FRAMES):
            page.evaluate("time => player.goTo(time)", START + frame * STEP)
            frames.append(Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB"))
    frames[0].save(
        path, save_all=True, append_images=frames[1:], duration=90, loop=0, optimize=True
    )


if __name__ == "__main__":
    main(sys.argv[1])
