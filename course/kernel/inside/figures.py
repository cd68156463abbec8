"""Renders figures for feedback, in about half the time that the inline backend takes."""

import base64
import io
from typing import TYPE_CHECKING, Any

from IPython.core.interactiveshell import InteractiveShell

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Figures:
    def __init__(self, shell: InteractiveShell) -> None:
        import matplotlib
        import matplotlib.pyplot as plt

        self.wanted = True
        self._shell = shell
        shell.enable_matplotlib("inline")
        # Any other backend would want a screen, or would show nothing.
        vars(matplotlib)["use"] = vars(plt)["switch_backend"] = self._stay_inline
        # This formatter comes before those that `%config` can choose.
        shell.display_formatter.ipython_display_formatter.for_type(plt.Figure, self._show)

    def close_font_files(self) -> None:
        pass

    def _stay_inline(self, *_: Any, **__: Any) -> None:
        pass

    def _show(self, figure: "Figure") -> None:
        if self.wanted and figure.get_children()[1:]:
            picture = base64.b64encode(render(figure)).decode()
            self._shell.display_pub.publish({"image/png": picture, "text/plain": repr(figure)})


def render(figure: "Figure") -> bytes:
    png = io.BytesIO()
    figure.savefig(png, format="png", bbox_inches="tight")
    return png.getvalue()
