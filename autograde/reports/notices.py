"""A few sentences as a file of a given kind, for an LMS that renames it to the student's own."""

import io
import textwrap
import warnings
import zipfile
from html import escape

PICTURES = ("pdf", "png", "jpg", "jpeg")
OPEN_XML = "http://schemas.openxmlformats.org"
WORD_TYPES = f"""<Types xmlns="{OPEN_XML}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/word/document.xml"
 ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>
</Types>"""
WORD_LINKS = f"""<Relationships xmlns="{OPEN_XML}/package/2006/relationships">
<Relationship Id="main" Target="word/document.xml"
 Type="{OPEN_XML}/officeDocument/2006/relationships/officeDocument"/>
</Relationships>"""


def notice(sentences: list[str], kind: str) -> bytes:
    """Plain text for any kind that we cannot write."""
    lines = ["".join(filter(str.isprintable, sentence)) for sentence in sentences]
    if kind in PICTURES:
        return _picture(lines, kind)
    if kind == "docx":
        return _word(lines)
    return "\n".join([*lines, ""]).encode()


def _picture(lines: list[str], kind: str) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4))
    text = "\n\n".join(textwrap.fill(line, 80) for line in lines)
    figure.text(0.05, 0.92, text, va="top", parse_math=False)
    about = {"metadata": {"Subject": " ".join(lines)}} if kind == "pdf" else {}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the font may lack letters of a file's name
        figure.savefig(buffer, format=kind, **about)  # type: ignore[arg-type]
    return buffer.getvalue()


def _word(lines: list[str]) -> bytes:
    body = "".join(f"<p><r><t>{escape(line)}</t></r></p>" for line in lines)
    text = f'<document xmlns="{OPEN_XML}/wordprocessingml/2006/main"><body>{body}</body></document>'
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as document:
        document.writestr("[Content_Types].xml", WORD_TYPES)
        document.writestr("_rels/.rels", WORD_LINKS)
        document.writestr("word/document.xml", text)
    return buffer.getvalue()
