"""The manual's links lead somewhere, and its first examples run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/README.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = (ROOT / "README.md").read_text()
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in listed
    ] == []


def test_the_examples_run(cli, bundled_store, tmp_path, monkeypatch):
    monkeypatch.setenv("CDX_SEM_STORE", str(shutil.copytree(bundled_store, tmp_path / "store")))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    scripts = "".join(blocks("README.md", "sh") + blocks("examples/README.md", "sh"))
    commands = [line for line in scripts.splitlines() if re.match(r"cdx-sem (?!serve)", line)]
    assert len(commands) >= 5
    for line in commands:
        cli(*shlex.split(line, comments=True)[1:])
    for code in blocks("README.md", "python") + blocks("docs/reference.md", "python"):
        exec(code, {})
