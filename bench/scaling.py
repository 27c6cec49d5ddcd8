"""Times patchlex across coders, interfaces, sizes, words and threads: scaling.py DATA"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import patchlex
import peers
from patchlex import _core
from PIL import Image
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits
from timing import header, race, row, run, write_labels


class Bench:
    def __init__(self, data: str, folder: Path) -> None:
        self.paths = patchlex.load_dataset(data)[0]
        self.folder = folder
        self.model = folder / "model.plx"
        self.labels = write_labels(folder / "labels.csv", self.some(200))

    def some(self, count: int) -> list[Path]:
        return [self.paths[i * len(self.paths) // count] for i in range(count)]

    def train(self, coder: str, *settings: str) -> float:
        flags = [f"--coder={coder}", *(f"--set={setting}" for setting in settings)]
        return race([lambda: run("patchlex", "train", self.labels, "-o", self.model, *flags)], 1)[
            0
        ].seconds

    def predict(self, images: list[Path], threads: int, rounds: int = 2) -> list[float]:
        """Milliseconds per image through C++, Python, and the command line from start to exit."""
        classifier: Any = patchlex.load(self.model).set_params(n_jobs=threads, verbose=False)
        inside: list[float] = []
        _, python, command = race(
            [
                lambda: inside.append(
                    float(run("time_model", self.model, str(threads), *images)[0])
                ),
                lambda: classifier.predict(images),
                lambda: run("patchlex", "predict", self.model, f"--threads={threads}", *images),
            ],
            rounds,
        )
        return [
            1000 * seconds / len(images)
            for seconds in (min(inside), python.seconds, command.seconds)
        ]

    def beside_peer(self, images: list[Path]) -> list[float]:
        """Milliseconds from file to vector for us and for the peer, and their ratio."""
        peer = peers.LlcEncoder(load_file(self.model)["block0.codebook.words"])
        model, job = _core.Model.load(self.model), _core.Job(1, None, False)
        with threadpool_limits(1):
            ours, theirs = race(
                [lambda: model.encode(images, job), lambda: list(map(peer, images))], 3
            )
        return [
            1000 * ours.seconds / len(images),
            1000 * theirs.seconds / len(images),
            theirs.seconds / ours.seconds,
        ]

    def coders(self) -> None:
        header(
            "Coders",
            "Coder",
            "Train, s",
            "C++, ms",
            "Python, ms",
            "Command, ms",
            "C++ on 2 threads, ms",
            "One image, start to exit, ms",
        )
        for coder in _core.coders():
            seconds = self.train(coder.name, "sample.descriptors=20000")
            one = self.predict(self.some(1), 1, 1)
            images = self.some(2 * max(4, min(100, int(200 / one[0]))))
            row(
                f"`{coder.name}`",
                seconds,
                *self.predict(images, 1),
                self.predict(images, 2, 1)[0],
                one[2],
            )

    def words(self) -> None:
        header("Words", "Words", "Train, s", "patchlex, ms", "Peer, ms", "Ratio")
        for words in (200, 1024, 4096, 16384):
            seconds = self.train("llc", f"codebook.words={words}", "sample.descriptors=50000")
            row(words, seconds, *self.beside_peer(self.some(10)))

    def sizes(self) -> None:
        header("Image sizes", "File", "patchlex, ms", "Peer, ms", "Ratio", "Peak, MiB")
        for width, height, suffix in (
            (64, 64, "png"),
            (300, 250, "jpg"),
            (4000, 3000, "jpg"),
            (4000, 3000, "png"),
        ):
            images = [self.folder / f"{i}.{suffix}" for i in range(3 if width > 300 else 40)]
            for source, image in zip(self.some(len(images)), images, strict=True):
                Image.open(source).convert("RGB").resize((width, height)).save(
                    image, compress_level=1
                )
            peak = run("patchlex", "predict", self.model, *images)[1]
            row(f"{width} × {height} {suffix}", *self.beside_peer(images), peak)

    def batch(self) -> None:
        def two_processes() -> None:
            command: list[str | Path] = [
                "patchlex",
                "predict",
                self.model,
                "--threads=1",
                "--quiet",
            ]
            for process in [
                subprocess.Popen([*command, *images[i::2]], stdout=subprocess.DEVNULL)
                for i in (0, 1)
            ]:
                process.wait()

        images = self.some(2000)
        header("A batch of 2,000", "Threads", "C++, ms", "Python, ms", "Command, ms")
        for threads in (1, 2):
            row(threads, *self.predict(images, threads, 1))
        row("2 processes", "", "", 1000 * race([two_processes], 1)[0].seconds / len(images))

    def commands(self) -> None:
        header("Commands", "Command", "Seconds", "Peak, MiB")
        fast, default = self.folder / "fast.plx", self.folder / "default.plx"
        for name, *arguments in list[list[Any]](
            [
                ["train on 200 images, default", self.labels, "-o", default],
                ["train on 200 images, fast", self.labels, "-o", fast, "--preset=fast"],
                ["train on 200 images, llc", self.labels, "-o", self.model, "--coder=llc"],
                ["evaluate 2 folds of them, llc", self.labels, "--folds=2", "--coder=llc"],
                [
                    "compare llc, lsc and hard likewise",
                    self.labels,
                    "--folds=2",
                    "--coder=llc,lsc,hard",
                ],
                ["predict one image, default", default, self.paths[0]],
                ["predict one image, fast", fast, self.paths[0]],
                ["predict one image, llc", self.model, self.paths[0]],
                ["predict 2,000 images", self.model, *self.some(2000)],
                ["encode 2,000 images", self.model, *self.some(2000), "-o", self.folder / "x.npy"],
                ["test 200 images", self.model, self.labels],
                ["inspect", self.model],
            ]
        ):
            (timed,) = race(
                [partial(run, "patchlex", name.split()[0], *arguments)],
                1 if len(arguments) > 2 else 5,
            )
            row(name, timed.seconds, timed.result[1])


def main(data: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(data, Path(folder))
        bench.train("llc")
        bench.batch()
        bench.commands()
        bench.sizes()
        bench.words()
        bench.coders()


if __name__ == "__main__":
    main(*sys.argv[1:])
