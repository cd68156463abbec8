"""Fetching and checking files. Every address here is that of a server which the test starts."""

import gzip
import hashlib
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import helpers
from helpers import DataError, downloads

TABLE = "\ufefflength,weight\n17,5.8\n19,4.2\n".encode()
FILES = {"Babies.csv": TABLE, "survey.dat.gz": gzip.compress(b"1 2 3\n", mtime=0)}


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if not self.server.hangs_up:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def originals(tmp_path):
    folder = tmp_path / "originals"
    folder.mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(autouse=True)
def server(originals, tmp_path, monkeypatch):
    """Serves `originals` in place of the real sources, with an empty cache and no COURSE_DATA."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=originals)) as server:
        server.asked, server.hangs_up = [], False
        server.address = f"http://127.0.0.1:{server.server_port}"
        sources = {
            name: downloads.Source(
                server.address, len(content), hashlib.sha256(content).hexdigest()
            )
            for name, content in FILES.items()
        }
        monkeypatch.setattr(downloads, "SOURCES", sources)
        monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path / "cache")
        monkeypatch.delenv("COURSE_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


def cached():
    return {path.name: path.read_bytes() for path in downloads.cache_folder().iterdir()}


def test_each_file_is_downloaded_once(server):
    assert not helpers.have_real_data()
    assert helpers.fetch() == helpers.fetch() == [helpers.real_file(name) for name in FILES]
    assert server.asked == ["/Babies.csv", "/survey.dat.gz"]
    assert cached() == FILES
    assert helpers.have_real_data()


def test_reading_never_downloads(server):
    with pytest.raises(DataError, match=r"Babies\.csv is missing from .*cache.*Run `course data`"):
        helpers.real_file("Babies.csv")
    assert server.asked == []


def test_fetching_mends_an_altered_cache():
    helpers.fetch()[0].write_bytes(b"edited")
    with pytest.raises(DataError, match=r"altered.*Run `course data`"):
        helpers.real_file("Babies.csv")
    helpers.fetch()
    assert cached() == FILES


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"<html>Sign in</html>"), "not the original Babies.csv"),
        (lambda path: path.unlink(), "Babies.csv could not be downloaded: 404"),
    ],
)
def test_a_bad_download_is_not_kept_and_the_rest_go_on(originals, spoil, cause):
    spoil(originals / "Babies.csv")
    with pytest.raises(DataError, match=cause):
        helpers.fetch()
    assert list(cached()) == ["survey.dat.gz"]
    assert not helpers.have_real_data()


def test_a_failed_connection_names_the_way_round(server):
    server.hangs_up = True
    with pytest.raises(DataError, match="connection failed") as refusal:
        helpers.fetch()
    assert f"{server.address}/survey.dat.gz" in str(refusal.value)
    assert "course data FOLDER" in str(refusal.value)
    assert cached() == {}


def test_a_cache_that_cannot_be_written():
    downloads.cache_folder().write_text("a file where the folder should be")
    with pytest.raises(DataError, match=r"could not be saved in .*cache"):
        helpers.fetch()


@pytest.mark.parametrize("name", ["Babies.csv", "babies.CSV", "Babies (1).csv", "Babies.csv.txt"])
def test_a_folder_is_taken_offline_however_a_browser_named_the_file(server, originals, name):
    (originals / "Babies.csv").rename(originals / name)
    helpers.fetch(str(originals))
    assert cached() == FILES
    assert server.asked == []


def test_the_original_is_found_beside_an_altered_copy(originals, monkeypatch):
    monkeypatch.setenv("COURSE_DATA", str(originals))
    (originals / "Babies.csv").write_bytes(b"edited")
    (originals / "Babies (1).csv").write_bytes(TABLE)
    assert helpers.real_file("Babies.csv").name == "Babies (1).csv"


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(b"\n", b"\r\n"),
        TABLE.replace(b",", b";"),
        TABLE.replace(b"5.8", b"5.9"),
        TABLE[3:],
        TABLE.decode().encode("utf-16"),
        b"",
    ],
    ids=["windows", "semicolons", "edited", "no-mark", "utf-16", "empty"],
)
def test_a_resaved_file_is_refused_and_spoils_nothing(originals, monkeypatch, content):
    helpers.fetch(originals)
    (originals / "Babies.csv").write_bytes(content)
    cause = r"Babies\.csv has been altered: .* the original.*spreadsheet"
    with pytest.raises(DataError, match=cause):
        helpers.fetch(originals)
    assert cached() == FILES
    monkeypatch.setenv("COURSE_DATA", str(originals))
    assert helpers.have_real_data(), "an altered file must not mean a quiet change to stand-ins"
    with pytest.raises(DataError, match=cause + ".*COURSE_DATA"):
        helpers.real_file("Babies.csv")


def test_a_file_saved_in_another_format_is_named(originals):
    (originals / "Babies.csv").rename(originals / "Babies.xlsx")
    (originals / "survey.dat.gz").rename(originals / "survey.dat")
    with pytest.raises(DataError) as refusal:
        helpers.fetch(originals)
    assert "Babies.xlsx cannot take its place" in str(refusal.value)
    assert "survey.dat cannot take its place" in str(refusal.value)


def test_a_mistyped_folder_or_name(originals, monkeypatch):
    helpers.fetch()
    shutil.rmtree(originals)
    with pytest.raises(DataError, match="originals is not a folder"):
        helpers.fetch(originals)
    with pytest.raises(DataError, match="not one of the real data files"):
        helpers.real_file("babys.csv")
    monkeypatch.setenv("COURSE_DATA", str(originals))
    with pytest.raises(DataError, match=r"missing from .*originals.*COURSE_DATA"):
        helpers.real_file("Babies.csv")
