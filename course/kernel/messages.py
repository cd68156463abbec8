"""What passes between the grader and a kernel: one line of JSON each way for each request.

Student code shares the kernel's process, so a reply is untrusted: flat, typed and capped in size.
"""

import json
from typing import Annotated, Literal

import msgspec

from course.settings import Limits

MB = 2**20
ANSWER_MB = 16
"""The most that `Session.call` brings back."""
MAX_NOTES = 20
TEXT_CHARACTERS = 1000
OUT_OF_MEMORY = 112
"""The exit status of a kernel that has no memory left to reply with."""

Text = Annotated[str, msgspec.Meta(max_length=TEXT_CHARACTERS)]


class Start(msgspec.Struct, frozen=True, tag=True):
    files: list[str]
    limits: Limits
    confined: bool


class Run(msgspec.Struct, frozen=True, tag=True):
    source: str
    execution_count: int
    figures: bool


class Test(msgspec.Struct, frozen=True, tag=True):
    source: str
    execution_count: int


class Call(msgspec.Struct, frozen=True, tag=True):
    module: str
    function: str
    argument: str
    """As JSON."""


Work = Run | Test | Call


class Request(msgspec.Struct, frozen=True):
    token: str
    """A reply counts only if it repeats this."""
    work: Start | Work
    room: int
    """How many bytes of output the reply may hold."""


class Failure(msgspec.Struct, frozen=True):
    name: Text
    message: Text
    stopped: bool = False
    """By a limit, an exit or a crash, and not by an ordinary exception."""


class Stream(msgspec.Struct, frozen=True, tag=True):
    name: Literal["stdout", "stderr"]
    text: str


class Display(msgspec.Struct, frozen=True, tag=True):
    kind: Literal["display_data", "execute_result", "update_display_data"]
    data: dict[str, str]
    sizes: dict[str, dict[Literal["width", "height"], int]]
    display_id: str


class Error(msgspec.Struct, frozen=True, tag=True):
    ename: str
    evalue: str
    traceback: list[str]


Output = Stream | Display | Error


class Reply(msgspec.Struct, frozen=True):
    token: str
    failure: Failure | None = None
    outputs: list[Output] = []
    cut: bool = False
    """Whether there was more output than room."""
    notes: list[Text] = []
    answer: str = ""
    """What a call returned, as JSON, or the value of a test's last line, as Python shows it."""


def encode(message: msgspec.Struct) -> bytes:
    # msgspec would refuse half a surrogate pair, which a Python string may hold.
    text = json.dumps(msgspec.to_builtins(message), ensure_ascii=False)
    return text.encode(errors="replace") + b"\n"
