"""Sending users' code to workers, which may have no way to import it. Nothing is stored in this form."""

import functools
import io
import marshal
import pickle
import sys
from collections.abc import Iterable
from types import CodeType
from typing import Any

import cloudpickle

from animat.errors import InputError
from animat.own_code._finding import name_of
from animat.own_code._reach import Reach


class _Parcel:
    """It arrives as what was packed."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self._packed,)


@functools.lru_cache(maxsize=8)
def _unpack(packed: bytes) -> Any:
    """A worker gets the same parcel with every segment, and what the code has cached should last."""
    return pickle.loads(packed)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        # A cached function would go by its name.
        if isinstance(thing, functools._lru_cache_wrapper) and thing.__module__ in self.modules:
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        # cloudpickle would drop the file's name, which tracebacks need.
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        return super().reducer_override(thing)


def _cached(function: Any, parameters: Any) -> Any:
    return functools.lru_cache(**parameters)(function)


def by_value(holder: Any, own: Iterable[Any]) -> Any:
    """A stand-in to send for something that holds these classes and functions, with their code inside."""
    own = list(own)
    pickler = _Pickler(packed := io.BytesIO())
    pickler.modules = {name for thing in own for name in Reach(thing).modules}
    modules = [
        sys.modules[name]
        for name in pickler.modules - cloudpickle.list_registry_pickle_by_value()
        if name in sys.modules
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickler.dump(holder)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"{', '.join(map(name_of, own))} cannot be sent to a worker: {error}. "
            "Make that object inside the method that uses it, or run with one worker."
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return _Parcel(packed.getvalue())
