"""Workers on this machine. Each has a pipe of its own, so a death costs one movie, and we know which."""

import logging
import multiprocessing
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from sctrack_cli.batch.job import Job, Outcome
from sctrack_cli.batch.threads import use_one_thread


def run_in_processes(jobs: Sequence[Job], count: int) -> Iterator[Outcome]:
    """Outcomes come as the movies finish."""
    waiting, workers = deque(jobs), [_Worker() for _ in range(min(count, len(jobs)))]
    try:
        while True:
            for worker in workers:
                if waiting and not worker.job:
                    worker.give(waiting.popleft())
            if not (busy := [worker for worker in workers if worker.job]):
                return
            ready = wait([worker.pipe for worker in busy])
            yield from (worker.outcome() for worker in busy if worker.pipe in ready)
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        self.job: Job | None = None
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # polars' threads do not survive a fork
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, job: Job) -> None:
        if not self.process.is_alive():
            self._start()
        self.job = job
        with suppress(OSError):  # if it has just died, `outcome` says so
            self.pipe.send(job)

    def outcome(self) -> Outcome:
        assert self.job
        job, self.job = self.job, None
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self.stop()
            code = self.process.exitcode or 0
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            return job.failed(f"its worker died ({cause}); if memory ran out, try fewer --jobs")

    def stop(self) -> None:
        """Safe at any moment, as a store changes all or nothing."""
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the batch, which then stops its workers
    logging.getLogger().addHandler(logging.NullHandler())
    use_one_thread()
    with suppress(EOFError, OSError):  # the batch was killed
        while True:
            pipe.send(pipe.recv().run())
