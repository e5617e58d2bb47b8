"""The one jit decorator, and the cache that spares later processes from compiling."""

import functools
import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from llvmlite import binding
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])


def jit(function: F) -> F:
    """Compile a function on its first call, and keep the machine code for later processes.

    There is no fastmath, so that results do not depend on how a loop was vectorised.
    """
    kernel = _kernel(function, _nrt=True)  # Unless it is said, a kernel takes this from its first caller.
    if (directory := cache_directory()) is not None:
        _cache(kernel, directory)
    return cast(F, kernel)


def inline(function: F) -> F:
    """A part of kernels that is compiled into each of them, and cannot be called from Python.

    It can make no array, and so need not count references to those that it is given.
    """
    return cast(F, _kernel(function, no_cpython_wrapper=True, forceinline=True, _nrt=False))


def apart(function: F) -> F:
    """As `inline`, but left as a call, so that its loops have the CPU's registers to themselves."""
    return cast(F, _kernel(function, no_cpython_wrapper=True, _nrt=False))


def _kernel(function: Callable[..., Any], **options: bool) -> Any:
    kernel = numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, **options)
    template = kernel.get_call_template
    # Numba would compile it again for each constant that another kernel passes.
    kernel.get_call_template = lambda given, keywords: template(
        tuple(map(numba.types.unliteral, given)), keywords
    )
    return kernel


def cpu_name() -> str:
    """The CPU type that kernels are compiled for."""
    return str(numba.config.CPU_NAME or binding.get_host_cpu_name())


@functools.cache
def cache_directory() -> Path | None:
    """Where machine code is kept, or None if nothing can be written there.

    Numba notices an edit only in a function's own file, so the name is a hash of every file with kernels.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        source = path.read_bytes()
        if path.parent.name == "kernels" or re.search(rb"@(jit|inline|apart)", source):
            digest.update(source)
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("animat"))
    directory = root / f"{cpu_name()}-{digest.hexdigest()[:16]}"
    try:
        directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError:
        return None
    return directory


def _cache(kernel: Any, directory: Path) -> None:
    # Numba reads this setting when caching is switched on; the user's own kernels keep theirs.
    users_directory, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(directory)
    try:
        kernel.enable_caching()
    finally:
        numba.config.CACHE_DIR = users_directory
    load_or_compile, cache = kernel.compile, kernel._cache

    def load(signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile, and SciPy. Loading needs only its runtime."""
        rtsys.initialize(context)
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)

    def compile_alone(signature: Any) -> Any:
        """Numba saves without a lock. With one, the first process compiles and the others load."""
        lock = FileLock(directory / f"{kernel.__module__}.{kernel.__name__}.lock")
        with lock.acquire(poll_interval=0.005):
            return load_or_compile(signature)

    kernel.compile, cache.load_overload = compile_alone, load
