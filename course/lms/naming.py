"""Giving each attempt the name of its student's folder, the same in every download."""

from course.lms import blackboard, canvas, moodle
from course.lms.archive import safe_name
from course.lms.attempt import Attempt
from course.roster import ClassIndex, HandIn, Person, Roster, find_owners, is_group
from course.workspace import Workspace


class FolderNames:
    def __init__(self, workspace: Workspace, lab: str, roster: Roster) -> None:
        self._index = ClassIndex(roster.people)
        present = workspace.students(lab)
        self._spelling = {student.casefold(): student for student in present}
        self._by_owners: dict[frozenset[Person], str] = {
            frozenset(people): student
            for student, people in find_owners(present, roster).items()
            if people
        }
        self._earlier = {
            trait: student
            for student, hand_in in roster.hand_ins.items()
            for trait in _traits(hand_in, canvas.is_anonymous(hand_in))
        }

    def name(self, attempt: Attempt) -> str:
        hand_in = attempt.hand_in
        for trait in _traits(hand_in, not canvas.is_anonymous(hand_in)):
            if trait in self._earlier:
                return self._earlier[trait]
        owners = self._index.owners(attempt.student, hand_in)
        name = self._by_owners.get(frozenset(owners))
        if name is None:
            # A spreadsheet may have dropped the zeros from the front of a Blackboard username.
            from_sheet = len(owners) == 1 and hand_in.system not in ("", blackboard.NAME)
            from_sheet = from_sheet and not is_group(hand_in, owners)
            name = safe_name(owners[0].student if from_sheet else attempt.student)
            name = self._spelling.setdefault(name.casefold(), name)
        if owners:
            self._by_owners[frozenset(owners)] = name
        return name


def _traits(hand_in: HandIn, anonymous: bool) -> list[tuple[object, ...]]:
    """What shows two downloads to hold one student's work, the surest first."""
    system = hand_in.system
    traits: list[tuple[object, ...]] = []
    if system == moodle.NAME:
        traits.append((system, hand_in.key, hand_in.label))
    if hand_in.key:
        traits.append((system, hand_in.key))
    if system == canvas.NAME and hand_in.rank:
        # Only the attachment's id is common to an anonymous download and a named one.
        traits.append((system, hand_in.rank, anonymous))
    return traits
