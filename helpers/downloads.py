"""Finding, checking and fetching the real data files, which are not ours to redistribute."""

import hashlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import platformdirs

from helpers.errors import DataError

LABS = (
    "https://raw.githubusercontent.com/finkelshtein/MA-M27-Labs/"
    "a12ca034fc1737d29ebf958280ee635bf993ff09/docs"
)
THINK_STATS = (
    "https://raw.githubusercontent.com/AllenDowney/ThinkStats2/"
    "ed53b15755e08fccfdac07af5e5aac76e4507731/code"
)


class Source(NamedTuple):
    address: str
    """Of the folder that holds the file."""
    size: int
    sha256: str


SOURCES = {
    "Birthweight.csv": Source(
        LABS, 2480, "d981cd0efa7d38696418c0919e04b265913e0b35773047f8b3d87a64eea722a0"
    ),
    "Experience-Salary.csv": Source(
        LABS, 37050, "b933e01fde45dc99f5bb22574708873b914dae3af86b593540ec6eed559075a9"
    ),
    "2002FemPreg.dat.gz": Source(
        THINK_STATS, 1041415, "bce81fef01ba3b431f55403acc27fdd41825f0724e863df768abd511da6c39f0"
    ),
    "2002FemPreg.dct": Source(
        THINK_STATS, 28607, "feaec091f260c08dd7b137557ed7132440030a12992026501ed5769640ba0ceb"
    ),
}


def cache_folder() -> Path:
    """Where `fetch` keeps the files."""
    return platformdirs.user_cache_path("regression-course")


def data_folder() -> Path:
    """Where the files are read from: the folder that COURSE_DATA names, or else the cache."""
    return Path(os.environ.get("COURSE_DATA") or cache_folder()).expanduser()


def have_real_data() -> bool:
    """Whether every file is there. An altered one counts, so that reading it gives the error."""
    return all(_candidates(data_folder(), name) for name in SOURCES)


def real_file(name: str) -> Path:
    """The path of one real data file, checked against its hash. This never downloads."""
    if name not in SOURCES:
        raise DataError(f"{name} is not one of the real data files: {', '.join(SOURCES)}.")
    try:
        return _original_in(data_folder(), name)
    except DataError as error:
        if data_folder() == cache_folder():
            advice = (
                "Run `course data` to download the files, or `course data FOLDER` to copy them."
            )
        else:
            advice = "COURSE_DATA names that folder. Mend it, or unset it and run `course data`."
        raise DataError(f"{error} {advice}") from error


def fetch(folder: Path | str | None = None) -> list[Path]:
    """Put the real data in the cache, from `folder` or else by download, and return their paths.

    A good copy in the cache is not downloaded again, and a bad file never replaces one.
    """
    origin = None if folder is None else Path(folder).expanduser()
    if origin is not None and not origin.is_dir():
        raise DataError(f"{origin} is not a folder. Name the one that holds {', '.join(SOURCES)}.")
    paths, problems = [], []
    for name in SOURCES:
        try:
            paths.append(_retrieve(name, _original_in(origin, name) if origin else None))
        except DataError as error:
            problems.append(str(error))
    if problems:
        advice = "Save each original, unopened, into one folder and run `course data FOLDER`."
        raise DataError("\n".join([*problems, advice]))
    return paths


def _url(name: str) -> str:
    return f"{SOURCES[name].address}/{name}"


def _namesakes(folder: Path, name: str) -> list[Path]:
    """The file of this name, then any like it, such as `birthweight (1).csv`."""
    stem = name.casefold().split(".")[0]
    try:
        found = [path for path in folder.iterdir() if path.name.casefold().startswith(stem)]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise DataError(f"{folder} cannot be read: {error.strerror}.") from error
    return sorted(filter(Path.is_file, found), key=lambda path: (path.name != name, path.name))


def _candidates(folder: Path, name: str) -> list[Path]:
    return [path for path in _namesakes(folder, name) if Path(name).suffix in path.name.casefold()]


def _original_in(folder: Path, name: str) -> Path:
    candidates = _candidates(folder, name)
    if not candidates:
        converted = [path.name for path in _namesakes(folder, name) if path.name not in SOURCES]
        aside = f" ({converted[0]} cannot take its place)" if converted else ""
        raise DataError(
            f"{name} is missing from {folder}{aside}. The original is at {_url(name)} ."
        )
    for path in candidates:
        if not _difference(path, SOURCES[name]):
            return path
    raise DataError(
        f"{candidates[0]} has been altered: {_difference(candidates[0], SOURCES[name])}. "
        "Saving a file from a spreadsheet or an editor is enough to do that, as is a download "
        f"cut short. The original is at {_url(name)} ."
    )


def _difference(path: Path, source: Source) -> str:
    """How the file differs from the original, or "" if it does not."""
    try:
        if (size := path.stat().st_size) != source.size:
            return f"it has {size:,} bytes where the original has {source.size:,}"
        found = hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}.") from error
    if found != source.sha256:
        return f"its SHA-256 begins {found[:12]} where the original's begins {source.sha256[:12]}"
    return ""


def _retrieve(name: str, original: Path | None) -> Path:
    """Have pooch download or copy one file: it writes, verifies, and only then moves into place."""
    # Slow to import, and needed nowhere else.
    import pooch
    import requests

    url, cache = _url(name), cache_folder()
    copier = original and (lambda _url, draft, _pooch: shutil.copyfile(original, draft))
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(url, SOURCES[name].sha256, name, cache, downloader=copier))
    except requests.HTTPError as error:
        raise DataError(f"{name} could not be downloaded: {error} .") from error
    except requests.RequestException as error:
        raise DataError(
            f"{name} could not be downloaded: the connection failed ({type(error).__name__}). "
            f"Check the network. The original is at {url} ."
        ) from error
    except OSError as error:
        raise DataError(f"{name} could not be saved in {cache}: {error}.") from error
    except ValueError as error:
        raise DataError(
            f"What came from {url} is not the original {name}, and was discarded. "
            "A proxy or a wifi sign-in page may have answered in its place."
        ) from error
