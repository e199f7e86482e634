import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imported_by(package):
    nodes = [node for file in (ROOT / package).rglob("*.py") for node in ast.walk(ast.parse(file.read_text()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.split(".")[0] for name in names}


def test_imports_go_one_way():
    assert imported_by("graphstore") & {"sctrack", "sctrack_cli"} == {"sctrack"}
    assert imported_by("sctrack") & {"graphstore", "sctrack_cli", "neo4j", "grafeo"} == set()


@pytest.mark.parametrize("command", ["--help", "list"])
def test_commands_with_no_work_load_no_heavy_library(command, tmp_path):
    words = [sys.executable, "-X", "importtime", "-m", "sctrack_cli", command]
    report = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in report.splitlines()}
    assert loaded & {"typer", "numpy", "polars", "networkx", "neo4j", "fastapi"} == {"typer"}
