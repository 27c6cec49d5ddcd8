"""Draws docs/why.jpg and docs/report.png, from generated plates of metal. Needs Chromium."""

import shlex
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

SIZE = (240, 180)
DOCS = Path(__file__).parents[1] / "docs"


def plate(kind: str, seed: int, strength: float | None = None) -> Image.Image:
    random = np.random.default_rng([seed, *kind.encode()])

    def noise(*blur: float) -> np.ndarray:
        values = ndimage.gaussian_filter(random.normal(size=SIZE[::-1]), blur)
        return values / values.std()

    mark = Image.new("L", SIZE)
    pen = ImageDraw.Draw(mark)
    centre = random.uniform(0.25, 0.75, 2) * SIZE
    if kind == "crack":
        steps = random.normal(0, 4, (9, 2)) + np.array([random.uniform(-5, 5), 7])
        pen.line((centre + steps.cumsum(axis=0) - steps.sum(axis=0) / 2).ravel().tolist(), 255, 2)
    for x, y in centre + random.normal(0, 13, (8 if kind == "pits" else 0, 2)):
        pen.ellipse((x - 2.5, y - 2.5, x + 2.5, y + 2.5), 255)
    if kind == "dent":
        pen.ellipse([*(centre - 15), *(centre + 15)], outline=255, width=3)
    depth = random.uniform(0.02, 0.25) if strength is None else strength
    metal = 0.6 + 0.04 * noise(0.5, 14) + 0.04 * noise(50, 50) + 0.015 * noise(0, 0)
    metal -= depth * ndimage.gaussian_filter(np.asarray(mark) / 255, 0.8)
    return Image.fromarray((255 * metal.clip(0, 1)).astype(np.uint8))


with tempfile.TemporaryDirectory() as name:
    work = Path(name)
    for kind in ("crack", "dent", "good", "pits"):
        (work / "plates" / kind).mkdir(parents=True)
        for seed in range(30):
            plate(kind, seed).save(work / "plates" / kind / f"{seed:02}.png")
    plate("crack", 100, 0.2).save(work / "new.png")
    browser = "chromium --headless --no-sandbox --hide-scrollbars --window-size=1100,880"
    docs = shlex.quote(str(DOCS))
    for command in (
        "patchlex train plates -o model.plx --report report.html",
        f"patchlex explain model.plx new.png -o {docs}/why.jpg",
        f"{browser} --screenshot={docs}/report.png report.html",
    ):
        subprocess.run(shlex.split(command), cwd=work, check=True)
