"""Every relative link in README.md and docs/ leads to a file that exists, and to a heading that it has."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from programs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    """The page's text without its fenced code blocks."""
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def links(page):
    """The targets of inline links, images and link definitions."""
    text = re.sub(r"`[^`]*`", "code", prose(page))
    return re.findall(r"\]\(\s*([^)\s]+)", text) + re.findall(r"^\[[^]]+\]: +(\S+)", text, re.M)


def anchors(page):
    """The anchors that GitHub gives the page's headings. It numbers a heading that is repeated."""
    seen = Counter()
    for heading in re.findall(r"^#+ +(.+?) *$", prose(page), re.M):
        text = re.sub(r"\]\([^)]*\)", "", heading)
        anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def resolves(page, link):
    url = urlsplit(link)
    if url.scheme:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    if not target.exists():
        return False
    return not url.fragment or target.suffix != ".md" or unquote(url.fragment) in anchors(target)


def broken_links(page):
    return [link for link in links(page) if not resolves(page, link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_resolves(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text("# The server's `key`\n## Twice\n## Twice\n```sh\n# comment\n```\n")
    page = tmp_path / "page.md"
    page.write_text("# Top\n"
                    "[a](#top) [`b`](other.md#the-servers-key) [c](other.md#twice-1) [d](https://example.com/x.md)\n"
                    "`handlers[e](code)`\n"
                    "[f](#bottom) [wrapped\ntext](gone.md) ![g](gone.png) [h](other.md#comment)\n"
                    "[i]: other.md#twice-2\n")
    assert broken_links(page) == ["#bottom", "gone.md", "gone.png", "other.md#comment", "other.md#twice-2"]
