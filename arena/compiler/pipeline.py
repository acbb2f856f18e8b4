"""A leaner way from LLVM's IR to machine code, for our own functions. The passes are Numba's, unchanged.

Numba optimises each helper and makes machine code of it, and does both again in every caller. Here a helper
stays IR until an entry point takes it in. That rules out `print` and mutual recursion, so users' classes keep
Numba's way.
"""

import copy
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _HelperLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


def _tuned(codegen: Any, is_helper: bool) -> Any:
    """Our loops are short, so unrolling them only makes them slower, to compile and to run."""

    def pass_builder(opt: int = 3, loop_vectorize: bool = True, **_: Any) -> Any:
        options = binding.create_pipeline_tuning_options(speed_level=opt)
        options.loop_vectorization, options.slp_vectorization = bool(loop_vectorize), False
        options.loop_unrolling = options.loop_interleaving = False
        return binding.create_pass_builder(codegen._tm, options)

    tuned = copy.copy(codegen)
    tuned._pass_builder = pass_builder
    if is_helper:
        tuned.set_env = lambda *_: None
    return tuned


class LeanCompiler(Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        is_helper = self.state.flags.no_cpython_wrapper
        library = _HelperLibrary if is_helper else JITCodeLibrary
        self.state.library = library(_tuned(self.state.targetctx.codegen(), is_helper), "arena")
        self.state.library.enable_object_caching()
