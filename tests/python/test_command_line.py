import csv
import io
import json
import os
import pty
import shutil
import signal
import struct
import subprocess
import zlib

import numpy as np
import patchlex
import pytest
import safetensors
from conftest import ROOT, SMALL, TEXTURES, run
from PIL import Image, ImageOps


def test_train_test_and_inspect_agree(data, model, tmp_path):
    trained = json.loads(
        run("train", data, "-o", tmp_path / "m", "--json", "--threads=1", *SMALL).stdout
    )
    assert (tmp_path / "m").read_bytes() == model.read_bytes()
    assert trained["classes"] == ["cross", "rails", "square"]
    inspected = json.loads(run("inspect", model, "--json").stdout)
    assert inspected["balanced_accuracy"] == trained["balanced_accuracy"]
    assert inspected["options"]["codebook"]["words"] == 48
    assert json.loads(run("test", model, data, "--json").stdout)["balanced_accuracy"] == 1


def test_the_seed_changes_the_model(data, model, tmp_path):
    run("train", data, "-o", tmp_path / "m", "--seed=1", *SMALL)
    assert not np.array_equal(
        *(tensor(path, "block0.codebook.words") for path in (model, tmp_path / "m"))
    )


def tensor(path, name):
    with safetensors.safe_open(path, "numpy") as file:
        return file.get_tensor(name)


def test_the_model_file_is_as_documented(data, model, tmp_path):
    listing = run("encode", model, data, "-o", tmp_path / "x.npy").stdout.splitlines()
    scores = np.load(tmp_path / "x.npy") @ tensor(model, "svm.weights").T + tensor(
        model, "svm.biases"
    )
    lines = [
        json.loads(line)
        for line in run("predict", model, data, "--format=jsonl").stdout.splitlines()
    ]
    assert [line["path"] for line in lines] == listing
    np.testing.assert_allclose([line["score"] for line in lines], scores.max(axis=1), atol=1e-5)


def test_options_apply_in_the_documented_order(data, tmp_path):
    config = tmp_path / "config.json"
    config.write_text('{"sift": {"step": 9}, "codebook": {"words": 7}, "pooling.power": 0.9}')
    run(
        "train",
        data,
        "-o",
        tmp_path / "m",
        "--set",
        "codebook.words=4",
        "--coder",
        "fisher",
        "--config",
        config,
        "--preset",
        "saliency-paper",
    )
    options = json.loads(run("inspect", tmp_path / "m", "--json").stdout)["options"]
    assert (options["svm"]["c"], options["sift"]["step"]) == (10, 9)
    assert (options["pooling"]["power"], options["codebook"]["words"]) == (0.5, 4)


def test_predict_reports_bad_inputs_in_place(data, model, tmp_path):
    good = data / "rails" / "00.png"
    (tmp_path / "cut.png").write_bytes(good.read_bytes()[:500])
    Image.new("L", (8, 8)).save(tmp_path / "tiny.png")
    inputs = [tmp_path / "cut.png", good, tmp_path / "tiny.png"]
    result = run("predict", model, *inputs, "--format=jsonl", "--top=2", status=3)
    cut, fine, tiny = map(json.loads, result.stdout.splitlines())
    assert "cut.png" in cut["error"]
    assert "label" not in cut
    assert (fine["label"], len(fine["top"])) == ("rails", 2)
    assert "too small" in tiny["error"]

    run("encode", model, *inputs, "-o", tmp_path / "x.npy", status=3)
    assert np.isnan(np.load(tmp_path / "x.npy")).all(axis=1).tolist() == [True, False, True]


def test_names_stay_text(data, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ['=1+"1",.png', "\x1b[31m.png", os.fsdecode(b"\xff.png")]
    for name in names:
        shutil.copy(data / "rails" / "00.png", name)
    rows = list(csv.DictReader(io.StringIO(run("predict", model, *names, "--format=csv").stdout)))
    assert (rows[0]["path"], rows[0]["label"]) == ("'" + names[0], "rails")
    assert "\x1b" not in run("predict", model, *names).stdout
    lines = run("predict", model, *names, "--format=jsonl").stdout.splitlines()
    assert [json.loads(line)["path"] for line in lines] == [*names[:2], "\ufffd.png"]


def test_evaluate_and_compare_use_the_same_splits(data):
    splits = ["--train-per-class=3", "--splits=3", *SMALL[2:]]
    alone = json.loads(run("evaluate", data, "--coder=hard", "--json", *splits).stdout)
    both = json.loads(run("compare", data, "--coder=llc,hard", "--json", *splits).stdout)[
        "candidates"
    ]
    assert both[1]["splits"] == alone["splits"]
    assert set(alone["recall"]) == {"cross", "rails", "square"}
    assert both[1]["difference"] == pytest.approx(
        alone["balanced_accuracy"] - both[0]["balanced_accuracy"]
    )
    text = run(
        "compare", data, "--coder=lsc", "--sweep=coder.beta=1,10", "--format=csv", *splits
    ).stdout
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == [
        "lsc coder.beta=1",
        "lsc coder.beta=10",
    ]


def test_the_demo_shows_a_broken_coder():
    """Equal weights on every word stand in for a coder that has lost its information."""
    result = run(
        "compare",
        TEXTURES,
        "--coder=llc,soft",
        "--set=coder.beta=0",
        "--folds=2",
        "--json",
        "--set=sample.descriptors=30000",
    )
    working, broken = (c["balanced_accuracy"] for c in json.loads(result.stdout)["candidates"])
    assert working > 0.7
    assert broken < 0.3


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        ("missing folder", 1, "absent"),
        ("single class", 1, "only one class"),
        ("unreadable image", 1, "broken.jpg"),
        ("few descriptors", 1, "fewer descriptors"),
        ("unknown option", 2, "coder.lambda3"),
        ("unknown flag", 2, "--fast"),
    ],
)
def test_a_fault_gives_one_message_and_keeps_the_old_model(data, tmp_path, fault, status, message):
    folder = shutil.copytree(data, tmp_path / "data")
    extra = {
        "few descriptors": ["--coder=llc", "--set", "sift.step=64"],
        "unknown option": ["--set", "coder.lambda3=1"],
        "unknown flag": ["--fast"],
    }.get(fault, [])
    if fault == "missing folder":
        folder = tmp_path / "absent"
    elif fault == "single class":
        shutil.rmtree(folder / "cross")
        shutil.rmtree(folder / "rails")
    elif fault == "unreadable image":
        (folder / "rails" / "broken.jpg").write_text("text")
    (tmp_path / "old.plx").write_text("old")
    result = run("train", folder, "-o", tmp_path / "old.plx", "--quiet", *extra, status=status)
    assert result.stderr.count("patchlex: ") <= 1
    assert (result.stdout, result.stderr.count(message)) == ("", 1)
    assert (tmp_path / "old.plx").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "old.plx"]


def test_a_damaged_model_is_named(data, model, tmp_path):
    (tmp_path / "cut.plx").write_bytes(model.read_bytes()[:-1])
    assert (
        "cut.plx: cannot read the model"
        in run("predict", tmp_path / "cut.plx", data, status=1).stderr
    )


def test_outputs_are_checked_first_and_never_replace_inputs(data, model):
    assert run("train", data, "-o", data / "no" / "m", status=1).stderr.startswith(
        "patchlex: cannot write"
    )
    assert "also an input" in run("encode", model, data, "-o", model, status=2).stderr


def test_progress_rewrites_a_terminal_line_and_ctrl_c_stops(tmp_path):
    primary, secondary = pty.openpty()
    command = ["patchlex", "train", TEXTURES, "-o", tmp_path / "m"]
    with subprocess.Popen(command, stderr=secondary) as process:
        os.close(secondary)
        shown = b""
        while b" left" not in shown:
            shown += os.read(primary, 100)
        process.send_signal(signal.SIGINT)
    os.close(primary)
    assert shown.startswith(b"\r")
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])


def test_redirected_progress_is_plain_lines(data, tmp_path):
    assert "\nEncoding\n" in run("train", data, "-o", tmp_path / "m", *SMALL).stderr


@pytest.mark.parametrize("orientation", range(1, 9))
def test_files_are_turned_upright(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.open(TEXTURES / "tee" / "00.png").crop((0, 0, 40, 24)).save(tmp_path / "a.jpg", exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(tmp_path / "a.jpg"))) / 255
    np.testing.assert_allclose(patchlex.load_image(tmp_path / "a.jpg"), upright, atol=0.01)
    np.testing.assert_allclose(
        patchlex.load_image(Image.open(tmp_path / "a.jpg")), upright, atol=1e-6
    )


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.bmp", "RGB"),
        ("a.bmp", "L"),
        ("a.gif", "L"),
        ("a.webp", "RGB"),
        ("a.png", "P"),
        ("a.png", "LA"),
        ("a.png", "I;16"),
        ("a.tif", "I;16"),
        ("a.pgm", "I;16"),
        ("a.tif", "F"),
        ("a.tif", "CMYK"),
        ("a.ppm", "RGB"),
    ],
)
def test_lossless_formats_give_the_same_pixels(tmp_path, name, mode):
    source = Image.open(TEXTURES / "tee" / "00.png")
    pixels = np.asarray(source)
    deep = {"I;16": pixels.astype(np.uint16) * 257, "F": pixels / np.float32(255)}
    image = Image.fromarray(deep[mode]) if mode in deep else source.convert(mode)
    image.save(tmp_path / name, lossless=True)
    for item in (tmp_path / name, Image.open(tmp_path / name)):
        np.testing.assert_array_equal(patchlex.load_image(item), patchlex.load_image(pixels))


def test_a_ycbcr_tiff_is_not_misread(tmp_path):
    Image.new("YCbCr", (20, 20)).save(tmp_path / "a.tif")
    with pytest.raises(OSError, match="YCbCr"):
        patchlex.load_image(tmp_path / "a.tif")


def test_a_png_that_declares_too_many_pixels_is_refused_in_little_memory(model, tmp_path):
    Image.new("L", (9, 9)).save(tmp_path / "a.png")
    png = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 60000, 60000) + png[24:29]
    (tmp_path / "a.png").write_bytes(
        png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    )
    command = ["prlimit", "--as=1073741824", "patchlex", "predict", model, tmp_path / "a.png"]
    assert "60000x60000" in subprocess.run(command, capture_output=True, text=True).stderr


def test_a_full_disk_leaves_the_old_model(data, tmp_path):
    (tmp_path / "old.plx").write_text("old")
    command = ["prlimit", "--fsize=1000", "patchlex", "train", data, "-o", tmp_path / "old.plx"]
    result = subprocess.run([*command, *SMALL], capture_output=True, text=True)
    assert (result.returncode, "cannot write" in result.stderr) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_predict_gives_probabilities_and_can_be_unsure(data, model):
    lines = run("predict", model, data, "--format=jsonl", "--top=3").stdout.splitlines()
    answers = [json.loads(line) for line in lines]
    assert sum(guess["probability"] for guess in answers[0]["top"]) == pytest.approx(1)
    middle = np.mean([answer["probability"] for answer in answers])
    text = run("predict", model, data, "--format=csv", f"--min-probability={middle}").stdout
    assert [row["label"] for row in csv.DictReader(io.StringIO(text))] == [
        "unsure" if answer["probability"] < middle else answer["label"] for answer in answers
    ]


def test_duplicates_and_unreadable_files_are_reported_and_handled(data, tmp_path):
    folder = shutil.copytree(data, tmp_path / "data")
    originals = sorted((folder / "rails").iterdir())
    for image in originals:
        Image.open(image).resize((100, 100)).save(image.with_suffix(".jpg"), quality=85)
    (folder / "cross" / "empty.png").touch()
    flags = ["--train-per-class=3", "--splits=3", "--json", "--skip-unreadable", *SMALL]

    def parted(result):
        return [
            (str(image) in train) != (str(image.with_suffix(".jpg")) in train)
            for train in json.loads(result.stdout)["training_images"]
            for image in originals
        ]

    result = run("evaluate", folder, *flags, status=3)
    assert not any(parted(result))
    for message in ("empty.png", "8 duplicate images", "'rails' trained on 2, 2, 2"):
        assert message in result.stderr
    assert any(parted(run("evaluate", folder, *flags, "--keep-duplicates", status=3)))


def test_the_options_page_is_current():
    assert (ROOT / "docs" / "options.md").read_text() == run("options").stdout
