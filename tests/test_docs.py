"""The code in the documentation runs, and its links lead somewhere."""

import re
import sys
from pathlib import Path

import pytest
from support import ROOT, run_process

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.thorough
@pytest.mark.parametrize(
    "page", [each for each in PAGES if "```python" in each.read_text()], ids=lambda each: each.name
)
def test_the_blocks_run_in_order(page):
    """Shell blocks that install or deploy are left out."""
    script = ["import subprocess"]
    command = f'ms-custom-ops() {{ "{sys.executable}" -m ms_custom_ops "$@"; }}\n'
    for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        if language == "python":
            script.append(code)
        elif "make " not in code and "/opt/" not in code:
            script.append(f"subprocess.run(['bash', '-ec', {command + code!r}], check=True)")
    Path("page.py").write_text("\n".join(script))
    output = run_process(sys.executable, "page.py").stdout
    if page.name == "tutorial.md":
        assert "kernel.cpp:27: out of bounds: Matmul takes rows 16..32 of A, which has 17" in output


@pytest.mark.parametrize("page", PAGES, ids=lambda each: each.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / target if target else page).read_text(), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
