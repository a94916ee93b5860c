import re
from pathlib import Path

import pytest
from foundrig.pipeline.settings import Pipeline
from foundrig.settings.document import read_document

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", PAGES[page]):
        linked = (page.parent / target).resolve() if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert all(
        f"(docs/{page.name})" in PAGES[ROOT / "README.md"] for page in ROOT.glob("docs/*.md")
    )


def test_every_whole_pipeline_in_the_manual_is_valid(tmp_path):
    blocks = re.findall(r"```yaml\n(.*?)```", "".join(PAGES.values()), re.DOTALL)
    whole = [block for block in blocks if "subjects:\n" in block and "source:" in block]
    assert whole
    for block in whole:
        (tmp_path / "pipeline.yaml").write_text(block, encoding="utf-8")
        read_document(tmp_path / "pipeline.yaml").parse(Pipeline)
