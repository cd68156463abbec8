"""Turns what a kernel displayed into a notebook's outputs."""

from typing import TYPE_CHECKING, Any

import msgspec

from course.kernel.messages import Display, Error, Output, Stream

if TYPE_CHECKING:
    from nbformat import NotebookNode


class NotebookOutputs:
    """Remembers displays that have an id, because a later cell may update them."""

    def __init__(self) -> None:
        self._displays: dict[str, list[NotebookNode]] = {}

    def convert(self, outputs: list[Output], execution_count: int) -> list["NotebookNode"]:
        # Imported late: it is slow, and the kernels' parent imports this package too.
        from nbformat import from_dict

        nodes = []
        for output in outputs:
            node = from_dict(_fields(output, execution_count))
            if isinstance(output, Display) and output.display_id:
                shown = self._displays.setdefault(output.display_id, [])
                if output.kind == "update_display_data":
                    # Only the latest: one large update must not be multiplied past the limit.
                    for earlier in shown[-1:]:
                        earlier.update(data=node.data, metadata=node.metadata)
                else:
                    shown.append(node)
            if node.output_type != "update_display_data":
                nodes.append(node)
        return nodes


def _fields(output: Output, execution_count: int) -> dict[str, Any]:
    match output:
        case Stream():
            return {"output_type": "stream", **msgspec.structs.asdict(output)}
        case Error():
            return {"output_type": "error", **msgspec.structs.asdict(output)}
        case Display():
            count = {"execution_count": execution_count} if output.kind == "execute_result" else {}
            fields = {"output_type": output.kind, "data": output.data, "metadata": output.sizes}
            return {**fields, **count}
