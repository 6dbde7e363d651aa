"""The Markdown pages, held to each other and to the tree."""

import re

import pytest

from cubemark_runtime.settings import PREFIX, Settings
from tests.support.needs import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link, as the file and the anchor that it names."""
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_every_relative_link_and_anchor_resolves(page):
    broken = [
        (str(target), anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]

    assert broken == []


@each_page
def test_every_source_path_that_is_named_exists(page):
    named = re.findall(r"(?<![\w/.-])(?:cli|services|shared|tests|docs)/[\w/.-]*\w", page.read_text(encoding="utf-8"))

    assert [path for path in named if not any(ROOT.glob(f"{path}*"))] == []


def test_the_readme_leads_to_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}

    assert [page.name for page in PAGES if page not in linked] == ["README.md"]


def test_every_setting_is_documented():
    documented = (ROOT / "docs/settings.md").read_text(encoding="utf-8")

    assert [name for name in Settings.model_fields if f"`{PREFIX}{name.upper()}`" not in documented] == []
