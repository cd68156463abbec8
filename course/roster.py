"""Who is in the class, and whose work each folder under `submitted/` is."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from course.files import write_atomically
from course.workspace import Workspace


class Person(msgspec.Struct, frozen=True, kw_only=True):
    """One row of a learning system's sheet."""

    system: str
    key: str
    """What the system calls them: a user id, a participant number or a username."""
    student: str
    """The name that their folder gets."""
    name: str
    aliases: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    time: str = ""
    """When they handed in, as `tidy_time` writes it."""
    extension: str = ""
    late: bool = False
    draft: bool = False
    handed_in: bool = False


class HandIn(msgspec.Struct, frozen=True, kw_only=True):
    """What a download said about one attempt."""

    system: str = ""
    """Empty for plain files, which have only a label."""
    key: str = ""
    label: str
    """The student's or group's name, as the download spells it."""
    assignment: str = ""
    download_name: str = ""
    """The name under which the system takes feedback back."""
    rank: str = ""
    """Of two attempts with a rank, the later has the greater."""
    packed: float = 0
    """The files' date in the download. It can order attempts, but is no time of handing in."""
    time: str = ""
    late: bool = False
    draft: bool = False
    digest: str = ""


class Roster(msgspec.Struct):
    people: list[Person] = []
    hand_ins: dict[str, HandIn] = {}
    """By folder name."""


def _path(workspace: Workspace, lab: str) -> Path:
    return workspace.private / "rosters" / f"{lab}.json"


def load_roster(workspace: Workspace, lab: str) -> Roster:
    path = _path(workspace, lab)
    return msgspec.json.decode(path.read_bytes(), type=Roster) if path.exists() else Roster()


def save_roster(workspace: Workspace, lab: str, roster: Roster) -> None:
    write_atomically(_path(workspace, lab), msgspec.json.encode(roster))


def words(text: str) -> list[str]:
    """The words of `text`, without case or accents."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def spellings(name: str) -> set[str]:
    """Forms that two spellings of one name share, as "Example, Ann" and "ann-example" do."""
    parts = words(name)
    # A login such as j.smith must not meet smith.j in another address.
    return {"".join(parts), *([] if "@" in name else ["".join(sorted(parts))])} - {""}


class ClassIndex:
    """Finds people by anything that a download or an instructor may call them."""

    def __init__(self, people: list[Person]) -> None:
        self._by_key = {(p.system, p.key): p for p in people}
        self._by_id = _index(people, lambda p: {n.casefold() for n in (p.student, *p.aliases)})
        self._by_name = _index(
            people, lambda p: {s for n in (p.name, p.key, *p.aliases) for s in spellings(n)}
        )
        self._by_group = _index(people, lambda p: {"".join(words(g)) for g in p.groups})

    def called(self, name: str) -> list[Person]:
        """Everyone whom `name` could mean."""
        exact = self._by_id.get(name.strip().casefold())
        loose = (p for form in sorted(spellings(name)) for p in self._by_name.get(form, []))
        return exact or list(dict.fromkeys(loose))

    def owners(self, student: str, hand_in: HandIn | None) -> list[Person]:
        """Whose mark a folder earns: one person, a group's members, or nobody if in doubt."""
        if hand_in is None or not hand_in.system:
            found = self.called(student)
            return found if len(found) == 1 else []
        person = self._by_key.get((hand_in.system, hand_in.key))
        namesakes = self.called(hand_in.label)
        if person and person in namesakes:
            return [person]
        members = self._by_group.get("".join(words(hand_in.label)), [])
        if hand_in.system != "Moodle":
            return members if person in members else [person] if person else []
        # Moodle numbers groups, and each assignment's participants, in series that overlap.
        if members or not person or namesakes:
            return members
        return [person] if _resembles(hand_in.label, person) else []


def _index(people: list[Person], names: Callable[[Person], set[str]]) -> dict[str, list[Person]]:
    index = defaultdict(list)
    for person in people:
        for name in names(person) - {""}:
            index[name].append(person)
    return dict(index)


def _resembles(label: str, person: Person) -> bool:
    """Only Latin letters are compared: a spreadsheet may have mangled the rest."""
    ours, theirs = (
        set(re.findall("[a-z]+", " ".join(words(text))))
        for text in (label, " ".join((person.name, *person.aliases)))
    )
    return not ours or not person.name or bool(ours & theirs)


def find_owners(
    students: Iterable[str], roster: Roster, people: list[Person] | None = None
) -> dict[str, list[Person]]:
    """The owners of each folder, among `people` or else the roster's own."""
    index = ClassIndex(roster.people if people is None else people)
    return {student: index.owners(student, roster.hand_ins.get(student)) for student in students}


def is_group(hand_in: HandIn | None, owners: list[Person]) -> bool:
    groups = {"".join(words(group)) for person in owners for group in person.groups}
    return hand_in is not None and "".join(words(hand_in.label)) in groups


def whole_class(workspace: Workspace, lab: str, roster: Roster) -> dict[str, list[Person]]:
    """The owners of each folder, and of the folder that each missing student would have."""
    owners = find_owners(workspace.students(lab), roster)
    present = {person for people in owners.values() for person in people}
    return {p.student: [p] for p in roster.people if p not in present} | owners


def class_list(workspace: Workspace, lab: str) -> dict[str, str]:
    """The display name of everyone whom a sheet or a download has named, by student id."""
    roster = load_roster(workspace, lab)
    names = {}
    for student, people in whole_class(workspace, lab, roster).items():
        hand_in = roster.hand_ins.get(student)
        if hand_in and is_group(hand_in, people):
            names[student] = f"{hand_in.label} ({'; '.join(p.name or p.student for p in people)})"
        elif people:
            names[student] = people[0].name or student
        elif hand_in:
            names[student] = hand_in.label
    return names
