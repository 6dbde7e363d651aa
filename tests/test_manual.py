"""The Markdown pages, held to each other and to the tree."""

import re
from itertools import product

import pytest

from cubemark_runtime.settings import PREFIX, Settings
from cubemark_runtime.topology import SERVICES
from tests.support.needs import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])

each_page = pytest.mark.parametrize(
    "page", [*PAGES, *ROOT.glob("benchmarks/*.md")], ids=lambda page: str(page.relative_to(ROOT))
)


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


def test_the_architectures_diagram_is_the_topology():
    (diagram,) = re.findall(r"```mermaid\n.*?\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL)
    drawn = set()
    for line in diagram.splitlines():
        callers, called = ([re.match(r"\s*(\w+)", node)[1] for node in side.split("&")] for side in line.split("-->"))
        drawn |= set(product(callers, called))

    declared = {("people", "web")}
    for name, needs in SERVICES.items():
        others = {"database": needs.database, "blobs": needs.blobs, "providers": needs.calls_models}
        declared |= {(name, used) for used in (*needs.calls, *filter(others.get, others))}
    assert drawn == declared


def test_every_image_is_shown_on_a_page():
    shown = {target for page in PAGES for target, _ in links(page)}

    assert [image.name for image in (ROOT / "docs/images").iterdir() if image not in shown] == []
