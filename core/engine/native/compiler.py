"""From a Python function that writes code, to machine code, to a function that Python can call."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache

import llvmlite
from llvmlite import binding as llvm
from llvmlite import ir
from llvmlite.binding.newpassmanagers import NewPassManager

from core.engine.native.values import INTEGER, Array, Value, builder

Writer = Callable[[list[Array], list[Value]], None]
_NAME = "run"


@cache
def processor() -> tuple[str, str]:
    """This machine's processor and its features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features on every system
        return llvm.get_host_cpu_name(), ""


def target() -> str:
    """Everything, besides its source, that machine code depends on."""
    return " ".join((llvmlite.__version__, llvm.get_process_triple(), *processor()))


def _machine() -> llvm.TargetMachine:
    name, features = processor()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(name, features, jit=True)


def machine_code(write: Writer, kinds: Sequence[ir.Type], integers: int) -> bytes:
    """Compile `write(arrays, integers)`. The arrays hold `kinds` of number, and must not overlap."""
    module = ir.Module()
    signature = ir.FunctionType(ir.VoidType(), [ir.PointerType()] * len(kinds) + [INTEGER] * integers)
    function = ir.Function(module, signature, _NAME)
    function.attributes.add("nounwind")
    function.attributes.alignstack = 64  # or packs spilled to the stack straddle cache lines
    for pointer in function.args[: len(kinds)]:
        pointer.add_attribute("noalias")
    entry, body = function.append_basic_block(), function.append_basic_block()
    ir.IRBuilder(entry).branch(body)
    token = builder.set(ir.IRBuilder(body))
    try:
        write(list(map(Array, function.args, kinds)), list(map(Value, function.args[len(kinds) :])))
        builder.get().ret_void()
    finally:
        builder.reset(token)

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

    def __init__(self, code: bytes, arrays: int, integers: int) -> None:
        self._code = code  # LLVM reads it in place
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        prototype = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arrays, *[ctypes.c_int64] * integers)
        self._call = prototype(self._engine.get_function_address(_NAME))

    def __call__(self, *addresses_and_integers: int) -> None:
        self._call(*addresses_and_integers)
