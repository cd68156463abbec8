"""Short tracebacks that show the notebook's own lines.

IPython's take a tenth of a second to colour in, and are mostly the libraries' code.
"""

import linecache
import re
import traceback
from types import TracebackType

CELL = re.compile(r"<ipython-input-(\d+)-\w+>")
MAX_FRAMES = 8
MESSAGE_CHARACTERS = 4000


def format_traceback(error: BaseException, trace: TracebackType | None) -> list[str]:
    frames = []
    for frame, number in traceback.walk_tb(trace):
        code = frame.f_code
        if cell := CELL.fullmatch(code.co_filename):
            function = "" if code.co_name.startswith("<") else f", in {code.co_name}"
            line = linecache.getline(code.co_filename, number or 0).strip()[:200]
            frames.append(f"Cell In[{cell[1]}], line {number}{function}\n    {line}")
    if len(frames) > MAX_FRAMES:
        frames[MAX_FRAMES // 2 : -MAX_FRAMES // 2] = ["..."]
    summary = "".join(traceback.format_exception_only(error)).rstrip()
    return [*frames, summary[:MESSAGE_CHARACTERS]]
