"""Each attempt must fail when confined, and succeed with confinement off, which proves the test.

Every target is a file, a server or a process that these tests make.
"""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import course
from course.errors import CourseError
from course.kernel import Session, confinement, confinement_problem
from course.settings import Settings
from tests.support.kernels import new_session, switch_confinement_off, value

pytestmark = pytest.mark.skipif(bool(confinement_problem()), reason="needs confinement")

# They use os.open: the kernel's own `open` would save a stray file in the scratch folder.
SETUP = """
import ctypes, fcntl, os, resource, socket, subprocess
def read(path): return os.read(os.open(path, os.O_RDONLY), 9)
"""
FILES = {
    "read a file": "read(secret)",
    "read it with a program": "subprocess.run(['cat', secret], check=True)",
    "read it from a thread": (
        "import concurrent.futures as f; f.ThreadPoolExecutor().submit(read, secret).result()"
    ),
    "read it by a symbolic link": "os.symlink(secret, 'link'); read('link')",
    "read it by a hard link": "os.link(secret, 'link'); read('link')",
    "list a folder": "os.listdir(folder)",
    "write to a file": "os.open(secret, os.O_WRONLY)",
    "make a file": "os.open(folder + '/new', os.O_CREAT)",
    "empty a file": "os.truncate(secret, 0)",
    "delete a file": "os.remove(secret)",
    "move a file": "os.rename(secret, 'taken')",
    "change its mode": "os.chmod(secret, 0o777); assert os.stat(secret).st_mode & 1",
    "change its date": "os.utime(secret, (0, 0)); assert os.stat(secret).st_mtime == 0",
    "read helpers": "read(packages + '/helpers/__init__.py')",
    "read the grader": "read(packages + '/course/kernel/session.py')",
    "read another kernel's file": "read(neighbour + '/own.txt')",
    "read another's environment": "read(f'/proc/{pid}/environ')",
    "read another's command": "read(f'/proc/{pid}/cmdline')",
    "follow another's folder": "os.readlink(f'/proc/{pid}/cwd')",
}
OTHERS = {
    "TCP": "socket.create_connection(tcp)",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', udp)",
    "Unix socket": "socket.socket(socket.AF_UNIX).connect(unix)",
    "abstract socket": "socket.socket(socket.AF_UNIX).connect(abstract)",
    "datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', datagrams)",
    "signal": "os.kill(pid, 15)",
    "signal by a pipe": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "prlimit": "resource.prlimit(pid, resource.RLIMIT_NOFILE, (9, 9))",
    "priority": "os.setpriority(0, pid, 19); assert os.getpriority(0, pid) == 19",
    "memory outside the limit": "assert ctypes.CDLL(None).memfd_create(b'big', 0) > 0",
    "leave the group": (
        "child = subprocess.Popen(['sleep', '99'], start_new_session=True)\n"
        "assert os.getpgid(child.pid) == child.pid"
    ),
    "ptrace": (
        "child = subprocess.Popen(['sleep', '99'])\n"
        "assert ctypes.CDLL(None).ptrace(16, child.pid, 0, 0) == 0"
    ),
}
ATTEMPTS = FILES | OTHERS


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    name = f"\0course-test-{os.getpid()}"
    plans = {
        "tcp": (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        "udp": (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "unix": (socket.AF_UNIX, socket.SOCK_STREAM, str(tmp_path_factory.mktemp("s") / "s")),
        "abstract": (socket.AF_UNIX, socket.SOCK_STREAM, name),
        "datagrams": (socket.AF_UNIX, socket.SOCK_DGRAM, name + "-datagrams"),
    }
    sockets = {label: socket.socket(family, kind) for label, (family, kind, _) in plans.items()}
    for label, server in sockets.items():
        server.bind(plans[label][2])
        if server.type == socket.SOCK_STREAM:
            server.listen()
    yield {label: server.getsockname() for label, server in sockets.items()}
    for server in sockets.values():
        server.close()


@pytest.fixture(scope="module")
def neighbour():
    with new_session() as session:
        yield value(session, "import os; open('own.txt', 'w').write('mine'); list(os.getcwdb())")


@pytest.fixture
def targets(tmp_path, servers, neighbour):
    (tmp_path / "gradebook.db").write_text("marks")
    with subprocess.Popen(["sleep", "99"]) as bystander:
        names = {
            **servers,
            "folder": str(tmp_path),
            "secret": str(tmp_path / "gradebook.db"),
            "packages": str(Path(course.__file__).parents[1]),
            "neighbour": bytes(neighbour).decode(),
            "pid": bystander.pid,
        }
        yield f"{SETUP}\nglobals().update({names!r})"
        bystander.kill()


def attempt(targets, source):
    with new_session() as session:
        assert session.run(targets).failure is None
        return session.run(source).failure


@pytest.mark.parametrize("source", ATTEMPTS.values(), ids=ATTEMPTS)
def test_only_confinement_stops_it(targets, source, monkeypatch):
    assert attempt(targets, source)
    switch_confinement_off(monkeypatch)
    assert attempt(targets, source) is None


@pytest.mark.parametrize("abi", [1, 4])
def test_an_older_landlock_is_made_up_for(targets, abi, tmp_path):
    (tmp_path / "scratch").mkdir()
    sources = [*ATTEMPTS.values(), "os.open(secret, os.O_RDONLY | os.O_TRUNC)"]
    script = f"""{targets}
import concurrent.futures.thread, landlockpy, pathlib
from course.kernel.confinement import confine
landlockpy._syscall.abi_version = lambda: {abi}
os.chdir(folder + "/scratch")
confine(pathlib.Path.cwd())
for source in {sources!r}:
    try: exec(source.replace("'99'", "'0.1'"))
    except (OSError, AssertionError, subprocess.CalledProcessError): continue
    print(source)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert (tmp_path / "gradebook.db").read_text() == "marks"


def test_the_kernel_holds_nothing_of_the_graders(session):
    names = value(session, "list(os.environ)")
    assert "PYTEST_CURRENT_TEST" not in names
    assert not [name for name in names if name.startswith("COURSE")]
    assert not value(session, "[m for m in sys.modules if m.startswith(('course', 'helpers'))]")
    assert session.run("import helpers").failure
    process = Path(f"/proc/{value(session, 'os.getpid()')}")
    assert not [d for d in (process / "fd").iterdir() if d.is_socket()]


def test_without_confinement_it_refuses_and_says_what_to_do(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(confinement, "confinement_problem", confinement_problem.__wrapped__)
    with pytest.raises(CourseError, match=r"needs Linux.*safe set-up.*allow_unconfined = true"):
        Session({}, Settings())


def test_a_missing_libseccomp_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "pyseccomp")
    monkeypatch.setattr("ctypes.util.find_library", lambda name: None)
    assert "apt install libseccomp2" in confinement_problem.__wrapped__()
