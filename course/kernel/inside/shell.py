"""ipykernel's own kernel and shell, with the recorder in the place of their ZeroMQ sockets.

Without sockets there are no threads, so a ready kernel can be forked, and it needs no network.
"""

import ast
import contextlib
import inspect
import logging
import sys
from builtins import compile, eval, repr
from collections.abc import Iterator
from types import CodeType, TracebackType
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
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

    def init_user_ns(self) -> None:
        ZMQInteractiveShell.init_user_ns(self)
        self.user_ns.pop("open", None)  # IPython's own would not find files by their name.

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """There is no screen: `%matplotlib widget`, `notebook` and `qt` all mean `inline`."""
        return ZMQInteractiveShell.enable_matplotlib(self, "inline")

    def enable_gui(self, gui: Any = None) -> None:
        """Nor is there an event loop to join."""

    def _tee(self, channel: str) -> Any:
        """IPython would keep a second, unlimited copy of all that is printed."""
        return contextlib.nullcontext()

    def run_test(self, source: str) -> str:
        """Run `source` itself, whatever hooks earlier cells have set, and raise if it fails.

        Gives the value of its last line as a notebook shows it, or "" if it has none.
        """
        errors = self.recorder.errors
        with self._without_hooks():
            try:
                value = self._execute(source)
            except BaseException:
                with contextlib.suppress(Exception):
                    ZMQInteractiveShell.showtraceback(self)
                raise
            finally:
                self.events.trigger("post_execute")
        if self.recorder.errors > errors:  # A cell magic showed an exception and went on.
            raise getattr(sys, "last_value", AssertionError("The test showed an error."))
        return (
            ""
            if value is None or DisplayHook.semicolon_at_end_of_expression(source)
            else repr(value)
        )

    def _execute(self, source: str) -> object:
        python = TransformerManager().transform_cell(source)
        name = self.compile.cache(python, self.execution_count, raw_code=source)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        body = compile(python, name, "exec", flags | ast.PyCF_ONLY_AST, dont_inherit=True).body
        last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
        self._evaluate(compile(ast.Module(body, []), name, "exec", flags, True, optimize=0))
        if last is None:
            return None
        return self._evaluate(compile(ast.Expression(last.value), name, "eval", flags, True))

    def _evaluate(self, code: CodeType) -> object:
        value = eval(code, self.user_ns)
        awaits = code.co_flags & inspect.CO_COROUTINE
        return get_asyncio_loop().run_until_complete(value) if awaits else value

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


def create_shell(recorder: Recorder) -> Any:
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
    shell: Any = kernel.shell
    shell.compile = CachingCompiler()  # ipykernel names cells after paths of this machine.
    shell.extension_manager.load_extension("storemagic")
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
