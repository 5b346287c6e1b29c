"""Builds the manual's Markdown and antsibull-docs' reference into one site. Any broken link fails the build."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import checkout
from .checkout import ROOT

SITE = ROOT / "dist/site"
DOCS = ROOT / "docs"
SETTINGS = ROOT / "tools/sphinx"
REFERENCE = Path("reference")
# The path of a relative Markdown link, without its anchor.
LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")


def place_of(file: Path) -> Path:
    """Where a file of the checkout is among the site's sources. A module's file stands for its reference page."""
    if file.parent == ROOT / "plugins/modules":
        return REFERENCE / f"{file.stem}_module.rst"
    return file.relative_to(DOCS if file.is_relative_to(DOCS) else ROOT)


def copy_page(page: Path, sources: Path) -> None:
    """Copy a page with the pictures and examples that it links to, and point its links at their new places."""
    copy = sources / place_of(page)

    def moved(link: re.Match[str]) -> str:
        file = (page.parent / link[0]).resolve()
        target = sources / place_of(file)
        if file.is_file() and target.suffix not in (".md", ".rst"):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, target)
        return os.path.relpath(target, copy.parent)

    # The navigation leads to a role's reference. Its README is reached by links.
    front_matter = "---\norphan: true\n---\n" if page.name == "README.md" else ""
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(front_matter + LINK.sub(moved, page.read_text()))


def add_navigation(index: Path) -> None:
    """Each list of links in the index becomes a part of the sidebar, under the list's heading."""
    text = index.read_text()
    for heading, items in re.findall(r"(?m)^#+ (.*)\n\n((?:- .*\n)+)", text):
        entries = [f"{title} <{page}>" for title, page in re.findall(r"(?m)^- \[(.*?)\]\((.*?)\)", items)]
        if heading == "Reference":
            entries.insert(0, f"Every module, plugin and role <{REFERENCE}/index>")
        text += "\n".join(["", "```{toctree}", ":hidden:", f":caption: {heading}", "", *entries, "```", ""])
    index.write_text(text)


def run(program: str, *arguments: str | Path, **environment: str) -> None:
    command = [program, *arguments]
    if subprocess.run(command, env=os.environ | environment, stdin=subprocess.DEVNULL, check=False).returncode:
        sys.exit(f"{program} failed.")


def write_reference(collections: Path, sources: Path) -> None:
    checkout.copy_to(collections / "ansible_collections/plumbline/cloud")
    (sources / REFERENCE).mkdir(mode=0o700, parents=True)  # antsibull-docs refuses a folder that others may write to
    run(
        "antsibull-docs",
        *("--config-file", SETTINGS / "antsibull-docs.cfg"),
        *("collection", "plumbline.cloud", "--use-current", "--squash-hierarchy", "--fail-on-error"),
        *("--dest-dir", sources / REFERENCE),
        ANSIBLE_COLLECTIONS_PATH=str(collections),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        sources = work / "sources"
        write_reference(work / "collections", sources)
        for page in (*ROOT.glob("*.md"), *DOCS.glob("*.md"), *ROOT.glob("roles/*/README.md")):
            copy_page(page, sources)
        add_navigation(sources / "index.md")
        shutil.rmtree(SITE, ignore_errors=True)
        run(
            "sphinx-build",
            *("--quiet", "--fail-on-warning", "--conf-dir", SETTINGS, "--doctree-dir", work / "doctrees"),
            *(sources, SITE),
        )
    print(f"The site is at {SITE / 'index.html'}")


if __name__ == "__main__":
    main()
