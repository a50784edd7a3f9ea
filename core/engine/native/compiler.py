"""From a Python function that writes code, to machine code, to a function that Python can call."""

import ctypes
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import llvmlite
import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from llvmlite.binding.newpassmanagers import NewPassManager

from core.engine.native.values import BYTE, INTEGER, REAL, Array, Value, writing

Writer = Callable[[dict[str, Array], dict[str, Value]], None]
PROCESSOR_VARIABLE = "ENGINE_PROCESSOR"
OLDER_PROCESSORS = {
    "x86-64-v3": "+avx2,+fma",
    "x86-64-v2": "+sse4.2",
}  # LLVM's names, and their features
_NAME = "run"
_KINDS = {"float64": REAL, "int64": INTEGER, "uint8": BYTE}


class Signature(NamedTuple):
    """A function's arguments, by name: arrays with their NumPy types, and integers."""

    arrays: Mapping[str, str]
    integers: Sequence[str]


@cache
def processor() -> tuple[str, str]:
    """This machine's processor and its features, or an older one's if a benchmark asks for it."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    if older := os.environ.get(PROCESSOR_VARIABLE):
        return older, OLDER_PROCESSORS[older]
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features on every system
        return llvm.get_host_cpu_name(), ""


@cache
def has_fma() -> bool:
    """Whether the processor can multiply and add with one rounding. Of 64-bit ones, only some x86 cannot."""
    return not llvm.get_process_triple().startswith("x86_64") or "+fma" in processor()[1].split(",")


def target() -> str:
    """Everything, besides its source, that machine code depends on."""
    return " ".join((llvmlite.__version__, llvm.get_process_triple(), *processor()))


def _machine() -> llvm.TargetMachine:
    name, features = processor()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(name, features, jit=True)


def machine_code(write: Writer, signature: Signature) -> bytes:
    """Compile `write(arrays, integers)`. The arrays must not overlap."""
    module, types = (
        ir.Module(),
        [ir.PointerType()] * len(signature.arrays) + [INTEGER] * len(signature.integers),
    )
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), types), _NAME)
    arguments = dict(zip([*signature.arrays, *signature.integers], function.args, strict=True))
    function.attributes.alignstack = 64  # or packs spilled to the stack straddle cache lines
    for name in signature.arrays:
        arguments[name].add_attribute("noalias")
    with writing(function) as code:
        arrays = {name: Array(arguments[name], _KINDS[kind]) for name, kind in signature.arrays.items()}
        write(arrays, {name: Value(arguments[name]) for name in signature.integers})
        code.ret_void()

    with llvm.create_context() as context, _machine() as machine:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        with llvm.parse_assembly(str(module), context) as parsed:
            parsed.verify()
            _optimise(parsed, machine)
            return machine.emit_object(parsed)


def _optimise(module: llvm.ModuleRef, machine: llvm.TargetMachine) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = False
    with llvm.create_pass_builder(machine, tuning) as passes:
        manager = passes.getModulePassManager()
        manager.run(module, passes)
        NewPassManager._dispose(manager)  # in llvmlite 0.50, close() does not reach this, and leaks
        manager.detach()


class Function:
    """Loaded machine code, which is freed with this object. A call releases the GIL."""

    def __init__(self, code: bytes, signature: Signature) -> None:
        self.code = code  # LLVM reads it in place
        self._types = {name: np.dtype(kind) for name, kind in signature.arrays.items()}
        self._integers = signature.integers
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        types = [ctypes.c_void_p] * len(self._types) + [ctypes.c_int64] * len(self._integers)
        self._call = ctypes.CFUNCTYPE(None, *types)(self._engine.get_function_address(_NAME))

    def bound_to(
        self, arrays: Mapping[str, np.ndarray], shapes: Mapping[str, tuple], integers: Mapping[str, int]
    ) -> Callable[[], None]:
        """The call with these arguments.

        The code checks no index, so each array must have exactly the shape that it will assume.
        """
        addresses = []
        for name, kind in self._types.items():
            array = arrays[name]
            if array.shape != shapes[name] or array.dtype != kind or not array.flags.c_contiguous:
                raise TypeError(f"`{name}` must be a contiguous {kind} array of shape {shapes[name]}.")
            addresses.append(array.ctypes.data if array.size else 0)
        return partial(self._run, arrays, [*addresses, *(integers[name] for name in self._integers)])

    def _run(self, _kept_alive: object, arguments: list[int]) -> None:
        self._call(*arguments)
