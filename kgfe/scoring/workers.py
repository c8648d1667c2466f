"""Where model fits run: on threads, or on the Dask cluster of a `distributed` client."""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress

from joblib import effective_n_jobs
from threadpoolctl import threadpool_limits


@contextmanager
def workers(n_jobs: int | None) -> Iterator[Executor]:
    """Each fit keeps to one thread, so that the result does not depend on `n_jobs`."""
    pool = _cluster() or ThreadPoolExecutor(effective_n_jobs(n_jobs))
    interval = sys.getswitchinterval()
    # LightGBM takes the interpreter's lock back after each tree, and would wait 5 ms each time.
    sys.setswitchinterval(min(interval, 1e-4))
    try:
        with threadpool_limits(1, "blas"):
            yield pool
    finally:
        sys.setswitchinterval(interval)
        if isinstance(pool, ThreadPoolExecutor):
            pool.shutdown(wait=False, cancel_futures=True)


def _cluster() -> Executor | None:
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError):
            return distributed.default_client().get_executor(pure=False)
    return None
