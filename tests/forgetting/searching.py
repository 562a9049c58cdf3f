"""A search of every file of a folder, which knows nothing of how a course is stored."""

import io
import re
import zipfile

import pypdfium2


def texts_in(name, data):
    yield name, name
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from texts_in(f"{name}/{member}", archive.read(member))
    elif data.startswith(b"%PDF") and b"%%EOF" in data:
        yield name, " ".join(p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(data))
    else:
        yield name, re.sub(r"[A-Za-z0-9+/]{200,}", "", data.decode(errors="replace"))
        yield name, data[:200_000].decode("utf-16", errors="replace")


def found_in(folder, *patterns):
    """The files in which any of these stands, also in a name, a zip or a database's free pages."""
    wanted = re.compile("|".join(patterns).lower())
    texts = [
        pair
        for path in folder.rglob("*")
        for pair in texts_in(
            str(path.relative_to(folder)), path.read_bytes() if path.is_file() else b""
        )
    ]
    return sorted({name for name, text in texts if wanted.search(text.lower())})
