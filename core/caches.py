"""Caches bounded in bytes. Counting entries would not do: one large game outweighs a thousand small ones."""

import gc
import sys
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np
from cachetools import LRUCache

_PART_OF_THE_PROGRAM = (type, ModuleType, FunctionType, BuiltinFunctionType)
_MISSING = sentinel("_MISSING")
_caches: list[Cache] = []


class Cache:
    """Keeps the values used last, up to `megabytes`, and may be shared by threads.

    A value larger than that is kept alone, since whoever made it is about to ask for it again.
    """

    def __init__(self, megabytes: float) -> None:
        self._capacity = int(megabytes * 2**20)
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(self._capacity, lambda entry: entry[1])
        self._lock = threading.Lock()
        _caches.append(self)

    def get(self, key: Hashable, default: Any = None) -> Any:
        with self._lock:
            entry = self._entries.get(key)
        return default if entry is None else entry[0]

    def put(self, key: Hashable, value: Any, size: int | None = None) -> None:
        """`size` is the bytes that the key and the value hold. By default they are measured."""
        size = bytes_in(key, value) if size is None else size
        with self._lock:
            self._entries[key] = value, min(size, self._capacity)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


def cached[**P, T](
    megabytes: float, size: Callable[[Any], int] | None = None
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Remember a function's results. Give `size(result)` where measuring is slow, or would miss some."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        cache = Cache(megabytes)

        @wraps(function)
        def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
            key = (args, *kwargs.items())
            result = cache.get(key, _MISSING)
            if result is _MISSING:
                result = function(*args, **kwargs)
                cache.put(key, result, size(result) if size else None)
            return result

        return remembering

    return decorate


def clear_all() -> None:
    for cache in _caches:
        cache.clear()


def bytes_in(*roots: object) -> int:
    """The memory that `roots` keep alive, counting each object once."""
    seen: dict[int, object] = {}
    reached = list(roots)
    while reached:
        new = {
            id(item): item
            for item in reached
            if id(item) not in seen and not isinstance(item, _PART_OF_THE_PROGRAM)
        }
        seen |= new
        reached = gc.get_referents(*new.values())
        reached += [item.base for item in new.values() if isinstance(item, np.ndarray)]  # a view's data
    return sum(map(sys.getsizeof, seen.values()))
