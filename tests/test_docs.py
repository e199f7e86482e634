"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
import tifffile
from PIL import Image

from sctrack.simulate import Culture, Faults, simulate

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_tutorial_finds_the_slower_cycle(tmp_path):
    for seed, (well, cycle) in enumerate({"A1": 16, "A2": 16, "B1": 24, "B2": 24}.items()):
        culture = Culture(cells=4, frames=56, width=260, height=220, radius=7, cycle_frames=cycle, walled=True)
        simulation = simulate(culture, Faults(missed=0.03), seed)
        (folder := tmp_path / "plate" / well).mkdir(parents=True)
        for frame, (mask, image) in enumerate(zip(simulation.masks, simulation.images, strict=True)):
            Image.fromarray(mask.astype("uint16")).save(folder / f"t{frame:03}_cp_masks.png")
            tifffile.imwrite(folder / f"t{frame:03}.tif", image)
    (tmp_path / "wells.csv").write_text(blocks("tutorial.md", "csv")[0])

    def run(line):
        return subprocess.check_output([sys.executable, "-m", "sctrack_cli", *shlex.split(line)[1:]], cwd=tmp_path)

    for line in "".join(blocks("tutorial.md", "sh")).splitlines():
        run(line)
    assert all((tmp_path / name).stat().st_size for name in ("A1.csv", "survival.png", "A1.pdf"))
    cycles = pl.read_csv(run("sctrack stats cycles --by condition --format csv")).sort("condition")
    assert cycles["km_median"].to_list() == pytest.approx([160, 240], rel=0.15)


def test_the_python_page_runs(tmp_path):
    subprocess.run([sys.executable, "-c", "".join(blocks("python.md", "python"))], cwd=tmp_path, check=True)
    assert "divided" in pl.read_csv(tmp_path / "A1.csv")["fate"]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
