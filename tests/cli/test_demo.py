import subprocess
import sys

from graphstore import open_store
from graphstore.statistics import compute


def test_the_demo_stores_two_conditions_that_differ_and_can_be_run_again(tmp_path):
    command = [sys.executable, "-m", "sctrack_cli", "demo", "--store", tmp_path]
    subprocess.run(command, check=True)
    with open_store(tmp_path) as store:
        entries = store.entries()
        control, treated = compute(store, "cycles", by="condition").sort("condition")["km_median"]
        assert set(compute(store, "phases")["class"]) >= {"G1", "S", "G2", "M"}
        subprocess.run(command, check=True)
        assert store.entries() == entries
    assert len(entries) == 6
    assert treated > 1.2 * control
