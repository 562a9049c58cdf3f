"""The zip that students receive."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from autograde.course import write_whole


def write_archive(path: Path, folder: Path, names: Iterable[str]) -> None:
    """These files of `folder`, in a folder that is named like the zip."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in names:
            archive.write(folder / name, f"{path.stem}/{name}")
    write_whole(path, data.getvalue())
