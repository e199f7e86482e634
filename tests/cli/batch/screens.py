"""Tiny screens, and ways to run a batch on them and to look at what it stored."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import tifffile

from graphstore import open_store
from graphstore.parts import encode
from sctrack.simulate import Culture, Faults, simulate

PATIENCE_SECONDS = 180


def write_movie(path, seed):
    masks = simulate(Culture(cells=6, frames=12, width=128, height=128), Faults(missed=0.05), seed).masks
    tifffile.imwrite(path, masks[:], metadata={"axes": "TYX"})


def write_screen(folder, count):
    """Gives the sheet, whose movies are named w0, w1 and so on."""
    for seed in range(count):
        write_movie(folder / f"w{seed}.tif", seed)
    sheet = folder / "sheet.csv"
    sheet.write_text(
        "segmentation,condition,well,classes\n" + "".join(f"w{i}.tif,c{i % 2},A{i},\n" for i in range(count))
    )
    return sheet


def start_batch(sheet, store, *options):
    command = [sys.executable, "-m", "sctrack_cli", "batch", sheet, "--store", store, *options]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def finish(batch):
    try:
        return batch.wait(PATIENCE_SECONDS), batch.stderr.read()
    finally:
        batch.kill()
        batch.stderr.close()


def run_batch(sheet, store, *options):
    return finish(start_batch(sheet, store, *options))


def contents(location):
    with open_store(location) as store:
        experiments = map(store.load, store.entries())
        return {e.info.name: (e.info, encode(e, "input"), encode(e, "result")) for e in experiments}


def revisions(location):
    with open_store(location) as store:
        return {name: entry.revision for name, entry in store.entries().items()}


def wait_for(attempt):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Trap:
    """Makes one movie's table of classes a named pipe, which holds the worker that reads it."""

    def __init__(self, sheet, number):
        self.path = sheet.with_name("classes.csv")
        self.label = tifffile.imread(sheet.with_name(f"w{number}.tif"))[0].max()
        sheet.write_text(sheet.read_text().replace(f",A{number},", f",A{number},{self.path.name}"))
        os.mkfifo(self.path)

    def _open(self):
        try:
            return os.open(self.path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError:  # nobody is reading yet
            return None

    @contextmanager
    def holding_a_worker(self):
        pipe = wait_for(self._open)
        try:
            yield
        finally:
            os.close(pipe)

    def remove(self):
        self.path.unlink()
        self.path.write_text(f"frame,label,class\n0,{self.label},G1\n")
