"""The manual's programs run, and the stubs are current."""

import re
from pathlib import Path

import pytest

import fogbank

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["python.md", "data.md"])
def test_the_programs_on_a_page_run_in_their_order(run, tmp_path, page):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S | re.M)
    # The smallest build of PyTorch is too large to install for one test.
    program = "\n".join(block for block in blocks if "import torch" not in block)
    (tmp_path / "program.py").write_text(program.replace("range(1000)", "range(20)"), encoding="utf-8")
    assert "fogbank.render" in program
    assert "SceneWarning" not in run("program.py").stderr


def test_the_stubs_have_every_key(run):
    made = run(ROOT / "python/tools/make_stubs.py").stdout
    assert made == Path(fogbank.__file__).with_name("_keys.pyi").read_text(encoding="utf-8"), "run make_stubs.py"
