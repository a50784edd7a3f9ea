"""The loop's machine code: general forms kept on disk, and forms specialised to one program."""

import os
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from threading import Lock, Thread
from uuid import uuid4

from core.caches import cached
from core.engine.kernel.choice import steps_can_overlap
from core.engine.kernel.layout import LONG_FUNCTIONS, OPERATIONS, TRACKED_LANES, TYPES, Extent, Layout
from core.engine.kernel.loop import Tape, write_loop
from core.engine.native import compiler
from core.formula.tree import ROUNDING
from core.result import Integers
from core.strategies.definition import HUGE, TIE, Choice

# Four vector registers' worth, so that one's latency hides behind the others. No result depends on it.
WIDE = 32 if "+avx512f" in compiler.processor()[1] else 16

_SIGNATURE = compiler.Signature(TYPES._asdict(), Extent._fields)
_LOADED_BYTES = 2**18  # what LLVM holds for one specialised loop, roughly
_CACHE_BYTES = 2**15
_ENGINE = Path(__file__).parent.parent
_loaded: dict[int, compiler.Function] = {}  # the general loops: one for lone paths, and one for packs
_compiling = Lock()
if hasattr(os, "register_at_fork"):  # a child must not inherit a half-done compilation
    os.register_at_fork(
        before=_compiling.acquire, after_in_parent=_compiling.release, after_in_child=_compiling.release
    )


def general(width: int) -> compiler.Function:
    """The loop that runs any program, compiled once an installation."""
    if width not in _loaded:
        with _compiling:
            if width not in _loaded:
                _loaded[width] = _load(_read(width) or _write(width, _compile(width, None)))
    return _loaded[width]


def specialised(width: int, layout: Layout, tape: Integers) -> compiler.Function | None:
    """The loop with this program built in, or None while that is compiled in the background.

    It agrees with the general loop bit for bit, so a run may change over at any step.
    """
    if ready := _kept(width, layout, tape.tobytes()):
        return ready[0]

    def specialise() -> None:
        try:
            ready.append(_load(_compile(_own_width(width, layout, tape), (layout, tape.tolist()))))
        finally:
            _compiling.release()

    general(width)  # which serves meanwhile, so it must not wait for the compiler
    if _compiling.acquire(blocking=False):
        Thread(target=specialise, name="specialise").start()
    return None


def _own_width(width: int, layout: Layout, tape: Integers) -> int:
    """Narrower packs, if the rows of a wide one would not fit in the fastest cache, or gain nothing.

    Steps that overlap by themselves have no latency to hide, and half as many lanes stay in the registers.
    """
    is_plain = not any(OPERATIONS[code] in LONG_FUNCTIONS for code in tape[layout.prelude :, 0])
    if width == WIDE and is_plain and steps_can_overlap(layout) and not layout.line:
        width //= 2
    while width > TRACKED_LANES and 8 * width * layout.rows > _CACHE_BYTES:
        width //= 2
    return width


def wait() -> None:
    """Return when nothing is being compiled."""
    with _compiling:
        return


@cached(megabytes=6, size=lambda _: _LOADED_BYTES)
def _kept(width: int, layout: Layout, tape: bytes) -> list[compiler.Function]:
    """Where a specialised loop is kept. Its code is freed when it falls out of this cache."""
    return []


def is_compiled() -> bool:
    return all(width in _loaded or _read(width) for width in (1, WIDE))


def _compile(width: int, known: tuple[Layout, Tape] | None) -> bytes:
    return compiler.machine_code(partial(write_loop, width, known), _SIGNATURE)


def _load(code: bytes) -> compiler.Function:
    return compiler.Function(code, _SIGNATURE)


def _files(width: int) -> list[Path]:
    """Where the code may be kept. A shared folder such as /tmp would let others choose what we run."""
    name = f"loop-{width}-{sha256(compiler.target().encode()).hexdigest()[:16]}.bin"
    folders = [_ENGINE / "__pycache__"]
    with suppress(RuntimeError):  # there may be no home folder
        folders.append(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bandit-commons")
    return [folder / name for folder in folders]


@cache
def _source() -> bytes:
    files = sorted([*_ENGINE.glob("kernel/*.py"), *_ENGINE.glob("native/*.py")])
    return sha256(
        b"".join([repr((ROUNDING, HUGE, TIE, list(Choice))).encode(), *map(Path.read_bytes, files)])
    ).digest()


def _seal(code: bytes) -> bytes:
    """Changes if the source is edited or the file is damaged."""
    return sha256(_source() + code).digest()


def _read(width: int) -> bytes | None:
    for file in _files(width):
        with suppress(OSError):
            content = file.read_bytes()
            if content[:32] == _seal(content[32:]):
                return content[32:]
    return None


def _write(width: int, code: bytes) -> bytes:
    """Keep `code` in the first folder that allows it, if any does."""
    for file in _files(width):
        draft = file.with_suffix(f".{uuid4().hex}")
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_seal(code) + code)
            draft.replace(file)
            break
    return code
