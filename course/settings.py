"""What an instructor may set in `course.toml`."""

from pathlib import Path
from typing import Annotated

import msgspec

from course.errors import CourseError

Positive = Annotated[float, msgspec.Meta(gt=0)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What one submission may use."""

    cell_seconds: Positive = 30
    notebook_seconds: Positive = 120
    memory_mb: Positive = 2048
    output_mb: Positive = 5
    scratch_mb: Positive = 200
    notebook_file_mb: Positive = 50


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    stand_in: bool = False
    allow_unconfined: bool = False
    cold_kernels: bool = False
    limits: Limits = Limits()


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Settings)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CourseError(
            f"{path} cannot be read: {error}. Mend that setting, or delete it to get the default."
        ) from error
