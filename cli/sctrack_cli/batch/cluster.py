"""Workers behind a Dask scheduler, which gives a dead worker's movies to another."""

import logging
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from sctrack.errors import DataError, missing_extra
from sctrack_cli import terminal
from sctrack_cli.batch.job import Job, Outcome
from sctrack_cli.batch.threads import use_one_thread

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10


def run_on_cluster(jobs: Sequence[Job], address: str) -> Iterator[Outcome]:
    """Outcomes come as the movies finish."""
    with _connect(address) as client:
        if not client.nthreads():
            terminal.say(f"{address}: waiting for a worker")
        suspects: list[Job] = []
        yield from _outcomes(client, jobs, suspects)
        guilty: list[Job] = []
        for job in suspects:  # Dask blames every movie that a dying worker held, so each gets a turn alone
            yield from _outcomes(client, [job], guilty)
        yield from (job.failed("every worker that took it died; it may need more memory") for job in guilty)


def _connect(address: str) -> "Client":
    if not find_spec("distributed"):
        raise missing_extra("--scheduler", "dask")
    if "@" in address:
        raise DataError("the scheduler's address cannot hold a user or password")
    from distributed import Client
    from distributed.comm import get_address_host_port

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its tracebacks only repeat our failures
    try:
        get_address_host_port(address)  # a client that is given a malformed one hangs as it closes
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise DataError(f"{address}: cannot reach a Dask scheduler there: {terminal.one_line(error)}") from error


def _outcomes(client: "Client", jobs: Sequence[Job], killed: list[Job]) -> Iterator[Outcome]:
    """Jobs on which Dask gave up, as their workers kept dying, have no outcome and are added to `killed`."""
    from distributed import KilledWorker, as_completed

    futures = dict(zip(client.map(track_movie, jobs, pure=False), jobs, strict=True))
    for future in as_completed(futures, loop=client.loop):
        job = futures.pop(future)
        try:
            yield future.result()
        except KilledWorker:
            killed.append(job)
        except Exception as error:  # such as a lost scheduler, or a worker without sctrack
            yield job.failed(f"Dask could not run it: {type(error).__name__}: {terminal.one_line(error)}")
        future.release()  # or it would be run again if the worker that holds its outcome died


def track_movie(job: Job) -> Outcome:
    use_one_thread()
    return job.run()
