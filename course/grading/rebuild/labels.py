"""Which of the master's cells a student's cell claims to be."""

from collections import defaultdict

from course.grading.reading import StudentCell
from course.masters import Master, lines_of


class Labels:
    """Looks up positions in the master: by grade id, then by cell id, then by content."""

    def __init__(self, master: Master) -> None:
        cells = list(enumerate(master.cells))
        self._by_name = {cell.name: index for index, cell in cells if cell.name}
        # A tool that numbers the cells afresh gives ids that say nothing.
        self._by_id = {cell.id: i for i, cell in cells if cell.id and not cell.id.isdigit()}
        self._by_text: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, cell in cells:
            for text in {cell.shown, cell.official} - {""}:
                self._by_text[tuple(lines_of(text))].append(index)

    def named(self, cell: StudentCell) -> int | None:
        return self._by_name.get(cell.name, self._by_id.get(cell.id))

    def same_text(self, cell: StudentCell) -> list[int]:
        return self._by_text.get(tuple(lines_of(cell.source)), [])

    def claims(self, cell: StudentCell) -> list[int]:
        named = self.named(cell)
        return self.same_text(cell) if named is None else [named]
