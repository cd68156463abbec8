"""Which of the master's cells a student's cell claims to be."""

import re
from collections import defaultdict

from course.grading.reading import StudentCell
from course.grading.rebuild.code import syntax_of
from course.masters import Master, lines_of


class Labels:
    """Looks up positions in the master: by grade id, then by cell id, then by content."""

    def __init__(self, master: Master) -> None:
        self._cells = master.cells
        cells = list(enumerate(master.cells))
        self._by_name = {cell.name: index for index, cell in cells if cell.name}
        # A tool that numbers the cells afresh gives ids that say nothing.
        self._by_id = {cell.id: i for i, cell in cells if cell.id and not cell.id.isdigit()}
        self._by_text: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._by_syntax: dict[str, list[int]] = defaultdict(list)
        for index, cell in cells:
            if cell.kind == "code" and cell.is_locked and syntax_of(cell.shown):
                self._by_syntax[syntax_of(cell.shown)].append(index)
            for text in {cell.shown, cell.official} - {""}:
                self._by_text[tuple(lines_of(text))].append(index)

    def named(self, cell: StudentCell) -> int | None:
        return self._by_name.get(cell.name, self._by_id.get(cell.id))

    def same_text(self, cell: StudentCell) -> list[int]:
        """Code counts as the same after a formatter, but not with a comment of the student's."""
        return self._by_text.get(tuple(lines_of(cell.source))) or [
            index
            for index in self._by_syntax.get(syntax_of(cell.source), [])
            if _words(cell.source) <= _words(self._cells[index].shown)
        ]

    def claims(self, cell: StudentCell) -> list[int]:
        named = self.named(cell)
        return self.same_text(cell) if named is None else [named]


def _words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))
