import io
import stat
import struct
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.errors import CourseError
from course.files import files_under
from course.lms.archive import Allowance, Entry
from course.lms.collect import collect
from course.lms.unpacking import Unpacker
from tests.lms.classroom import hand_in, notebook, scores, student, told
from tests.support.lms import Student, write_zip, zipped

GOOD = {"student-01.ipynb": notebook(1)}


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def bzip2(name):
    info = zipfile.ZipInfo(name)
    info.compress_type = zipfile.ZIP_BZIP2
    return info


def claiming(size, files):
    """A zip whose directory gives `size` for its last file."""
    content = bytearray(zipped(files))
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, size)
    return bytes(content)


BAD = {
    "points outside": zipped(GOOD | {"../a.ipynb": b""}),
    "points outside its": zipped(GOOD | {"/a.ipynb": b""}),
    "points outside its folder": zipped(GOOD | {"x\\..\\..\\a.ipynb": b""}),
    "name of over 1000": zipped(GOOD | {"_" * 1001: b""}),
    "is a link": zipped(GOOD | {link("a.ipynb"): b"../source"}),
    "unusual method": zipped(GOOD | {bzip2("a.ipynb"): b"x"}),
    "past the limit": claiming(2**31 + 1, GOOD | {"a.ipynb": b"x"}),
    "is damaged": claiming(10, {"a.ipynb": bytes(2_000_000)}),
    "cut short": zipped(GOOD)[:-30],
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_download_is_refused_whole(office, tmp_path, cause):
    (tmp_path / "class.zip").write_bytes(BAD[cause])
    with pytest.raises(CourseError, match=cause):
        collect(office, "lines", tmp_path / "class.zip")
    assert not (office.root / "submitted").exists()
    assert not list(office.private.rglob("*.ipynb"))


@pytest.mark.parametrize("cause", BAD)
def test_a_students_bad_zip_holds_only_that_student(office, cause):
    found = hand_in(office, "canvas", [Student(1, {"work.zip": BAD[cause]}), student(2, 2)])
    assert cause in "".join(found.attempts[0].files.values())
    assert "01student_1001: held" in told(found)
    assert scores(office) == {"02student_1002": 2}
    assert (office.submitted("01student_1001", "lines") / "work.zip").read_bytes() == BAD[cause]


def test_too_many_files(office, tmp_path):
    files = {zipfile.ZipInfo(f"{n}.ipynb"): b"" for n in range(20_001)}
    with pytest.raises(CourseError, match="more than 20,000 files"):
        collect(office, "lines", write_zip(tmp_path / "class.zip", files))


def test_a_link_in_a_folder(office, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "student-01").symlink_to(office.source("lines"))
    with pytest.raises(CourseError, match="student-01 is refused: it is a link"):
        collect(office, "lines", tmp_path / "class")


def test_zips_are_opened_only_so_deep(office):
    content = notebook(1)
    for name in ("lines.ipynb", *["a.zip"] * 6):
        content = zipped({name: content})
    assert "held" in told(hand_in(office, "canvas", [Student(1, {"a.zip": content})]))


NAME = st.sampled_from(["a", "A", "a (2)", "..", "timestamp.txt", "nul", "ü" * 200]) | st.text()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(NAME, min_size=1, max_size=3).map(tuple), min_size=1, max_size=6))
def test_any_names_give_one_visible_file_each_inside_the_folder(tmp_path_factory, paths):
    folder = tmp_path_factory.mktemp("names") / "student"
    entries = [Entry((str(n),), 1, 0, lambda n=n: io.BytesIO(b"%d" % n)) for n in range(len(paths))]
    Unpacker(folder, Allowance()).unpack(dict(zip(entries, paths, strict=True)))
    assert sorted(int(path.read_bytes()) for path in files_under(folder)) == [*range(len(paths))]
    assert not (folder / "timestamp.txt").exists()
