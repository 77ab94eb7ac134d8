"""Runs the Python examples of the README and the manual."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
NEEDS_CUPY = "import cupy"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    """Each example, after enough empty lines for a traceback to show its place in the page."""
    text = page.read_text()
    return [
        "\n" * text.count("\n", 0, match.start(1)) + match[1] for match in EXAMPLE.finditer(text)
    ]


def run(page, sources):
    """A page's examples continue one another."""
    names = {"__name__": "__main__"}
    for source in sources:
        exec(compile(source, page, "exec"), names)


def pages_with(words):
    pages = [page for page in PAGES if any(words in source for source in examples(page))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("")
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(page, [source for source in examples(page) if NEEDS_CUPY not in source])


@pages_with(NEEDS_CUPY)
def test_gpu_examples_run(page, cuda, tmp_path, monkeypatch):
    pytest.importorskip("cupy")
    monkeypatch.chdir(tmp_path)
    run(page, examples(page))
