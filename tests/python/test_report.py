import json
import shutil

import numpy as np
import pytest
from conftest import SMALL, run
from PIL import Image
from selenium import webdriver

MARKUP = ["<img src=x onerror=document.title=1>", "<!--<script>", "a&amp;b {data} '\""]


@pytest.fixture(scope="module")
def browser():
    driver = shutil.which("chromedriver")
    if driver is None:
        pytest.skip("needs Chromium: scripts/install-packages browser")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1280,900"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture(scope="module")
def hostile(data, tmp_path_factory):
    """Markup in every name, a closing tag in the paths, and a copy under another label."""
    folder = tmp_path_factory.mktemp("hostile")
    for source, name in zip(sorted(data.iterdir()), MARKUP, strict=True):
        (folder / name / "<" / "script>").mkdir(parents=True)
        for image in source.iterdir():
            shutil.copy(image, folder / name / "<" / "script>" / f"<b>{image.name}")
    shutil.copy(min((data / "cross").iterdir()), folder / MARKUP[1] / "copy.png")
    return folder


def show(browser, path):
    browser.get(path.as_uri())
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.execute_script("return [...document.images].every(i => i.naturalWidth > 0)")
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    sections = "return [...document.querySelectorAll('section')].map(s => [s.id, s.textContent])"
    return dict(browser.execute_script(sections))


@pytest.mark.parametrize("command", ["train", "test", "evaluate", "compare"])
def test_names_stay_text_and_the_figures_are_the_commands(browser, hostile, tmp_path, command):
    page, model = tmp_path / "report.html", tmp_path / "model.plx"
    if command == "test":
        run("train", hostile, "-o", model, *SMALL)
    arguments = {
        "train": [hostile, "-o", model, *SMALL],
        "test": [model, hostile],
        "evaluate": [hostile, "--folds", "2", *SMALL],
        "compare": [hostile, "--folds", "2", *SMALL, "--sweep", "coder.neighbors=2,5"],
    }[command]
    told = json.loads(run(command, *arguments, "--json", "--report", page).stdout)
    sections = show(browser, page)

    accuracy = max(each["balanced_accuracy"] for each in told.get("candidates", [told]))
    assert float(
        browser.find_element("class name", "headline").text.split("%")[0]
    ) == pytest.approx(100 * accuracy, abs=0.051)
    assert ("candidates" in sections) == (command == "compare")
    assert all(name in sections[key] for name in MARKUP for key in ("classes", "words"))
    assert "2 copies, with conflicting labels" in sections["labels"]
    assert "</script>/<b>" in sections["labels"]
    assert '"words": 48' in sections["options"]
    assert "Coding and pooling" in sections["time"]
    assert len(browser.find_elements("css selector", "#curve circle")) >= 2
    assert browser.find_elements("css selector", "#mistakes img")
    assert len(browser.find_elements("tag name", "script")) == 2
    assert str(hostile) not in page.read_text()

    browser.find_elements("class name", "cell")[-1].click()
    assert max(MARKUP) in browser.find_element("css selector", "#cell h3").text
    assert browser.find_elements("css selector", "#cell img")


def test_a_report_does_not_change_the_model(data, model, tmp_path):
    run("train", data, "-o", tmp_path / "a.plx", *SMALL, "--report", tmp_path / "a.html")
    assert (tmp_path / "a.plx").read_bytes() == model.read_bytes()
    assert (
        "different names"
        in run("train", data, "-o", tmp_path / "b", "--report", tmp_path / "b", status=2).stderr
    )


@pytest.mark.parametrize(("classes", "images"), [(2, 1), (256, 10)])
def test_it_is_whole_and_under_ten_megabytes(browser, tmp_path, classes, images):
    """Noise fills the most cells, and compresses worst."""
    random = np.random.default_rng(0)
    for label in range(classes):
        (tmp_path / "data" / str(label)).mkdir(parents=True)
        for i in range(images):
            pixels = 255 * random.integers(2, size=(88, 88), dtype=np.uint8)
            Image.fromarray(pixels).save(tmp_path / "data" / str(label) / f"{i}.pgm")
    page = tmp_path / "report.html"
    quick = [
        "--set",
        "sift.step=24",
        "--set",
        "svm.c=100",
        "--set",
        "svm.folds=2",
        "--set",
        "codebook.words=8",
    ]
    run("train", tmp_path / "data", "-o", tmp_path / "a.plx", *SMALL, *quick, "--report", page)
    assert page.stat().st_size < 10_000_000
    sections = show(browser, page)
    assert ("no estimate" in sections["summary"]) == (images == 1)
    assert len(browser.find_elements("css selector", "#words h3")) >= (200 if images > 1 else 0)
    assert "options" in sections
