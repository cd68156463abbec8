"""ipykernel's own kernel and shell, with the recorder in the place of their ZeroMQ sockets.

Without sockets there are no threads, so a ready kernel can be forked, and it needs no network.
"""

import ast
import contextlib
import logging
import sys
from builtins import compile, exec  # noqa: UP029 (a cell may replace the ones in builtins)
from collections.abc import Iterator
from types import TracebackType
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.compilerop import CachingCompiler
from IPython.core.inputtransformer2 import TransformerManager
from jupyter_client.session import Session
from traitlets.config import Config

from course.kernel.inside.recorder import Recorder
from course.kernel.inside.tracebacks import format_traceback


class RecordedSession(Session):
    recorder: Recorder

    def send(self, stream: Any, msg_or_type: Any, content: Any = None, *_: Any, **__: Any) -> None:
        if isinstance(msg_or_type, str):
            self.recorder.publish(msg_or_type, content)
        else:
            self.recorder.publish(msg_or_type["header"]["msg_type"], msg_or_type["content"])


class GradingZMQShell(ZMQInteractiveShell):
    """pandas looks for "zmq" in this name to tell that it is in a notebook."""

    recorder: Recorder

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """There is no screen: `%matplotlib widget`, `notebook` and `qt` all mean `inline`."""
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: Any = None) -> None:
        """Nor is there an event loop to join."""

    def _tee(self, channel: str) -> Any:
        """IPython would keep a second, unlimited copy of all that is printed."""
        return contextlib.nullcontext()

    def run_test(self, source: str) -> None:
        """Run `source` itself, whatever hooks earlier cells have set, and raise if it fails."""
        errors = self.recorder.errors
        self.execution_count += 1
        with self._without_hooks(), self.builtin_trap, self.display_trap:
            try:
                self._execute(source)
            except BaseException:
                with contextlib.suppress(Exception):
                    ZMQInteractiveShell.showtraceback(self)
                raise
            finally:
                self.events.trigger("post_execute")
        if self.recorder.errors > errors:  # A cell magic showed an exception and went on.
            raise getattr(sys, "last_value", AssertionError("The test showed an error."))

    def _execute(self, source: str) -> None:
        python = TransformerManager().transform_cell(source)
        name = self.compile.cache(python, self.execution_count - 1, raw_code=source)
        body = compile(python, name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True).body
        # nbgrader reads partial credit from the value of the last line.
        shown = [body.pop()] if body and isinstance(body[-1], ast.Expr) else []
        self.history_manager.store_inputs(self.execution_count - 1, python, source)
        for tree, mode in ((ast.Module(body, []), "exec"), (ast.Interactive(shown), "single")):
            exec(compile(tree, name, mode, dont_inherit=True, optimize=0), self.user_ns)

    @contextlib.contextmanager
    def _without_hooks(self) -> Iterator[None]:
        """Cell magics in a test go through the shell's transformers."""
        hooks = self.input_transformer_manager, self.input_transformers_post, self.ast_transformers
        self.input_transformer_manager = TransformerManager()
        self.input_transformers_post, self.ast_transformers = [], []
        sys.settrace(None)
        try:
            yield
        finally:
            self.input_transformer_manager, self.input_transformers_post = hooks[:2]
            self.ast_transformers = hooks[2]


def create_shell(recorder: Recorder) -> GradingZMQShell:
    config = Config()
    config.HistoryManager.enabled = False
    RecordedSession.recorder = GradingZMQShell.recorder = recorder
    log = logging.Logger("kernel")
    log.addHandler(logging.NullHandler())
    # The kernel would import the debugger, which is slow and has nobody to talk to.
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    kernel = IPythonKernel.instance(
        config=config,
        session=RecordedSession(),
        log=log,
        shell_class=GradingZMQShell,
    )
    del sys.modules["debugpy"]
    shell: GradingZMQShell = kernel.shell
    shell.compile = CachingCompiler()  # ipykernel names cells after paths of this machine.
    shell.set_hook("show_in_pager", _page, 0)
    vars(shell.InteractiveTB)["structured_traceback"] = _structured_traceback
    return shell


def _page(shell: GradingZMQShell, data: Any, **_: Any) -> None:
    """The answer to `name?` becomes an output."""
    shell.display_pub.publish(data if isinstance(data, dict) else {"text/plain": data})


def _structured_traceback(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None, *_: Any, **__: Any
) -> list[str]:
    return format_traceback(error, trace)
