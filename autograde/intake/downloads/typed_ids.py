"""The IDs that are typed into an upload's notebooks, found without running or repairing them."""

import re

from autograde.intake.downloads import archives
from autograde.intake.downloads.senders import Upload
from autograde.model.errors import CourseError
from dtlesson.ids import ID_VARIABLE

# In the notebook's JSON, which may be cut off. There a double quote has a backslash before it.
TYPED = re.compile(ID_VARIABLE + r""" *= *(?:\\?["'])? *((?:\\u[0-9a-fA-F]{4}|[\w@.+-]){1,80})""")
ESCAPE = re.compile(r"\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})")  # but no half of a surrogate pair
MOST = 5


def found_in(upload: Upload) -> list[str]:
    try:
        files = archives.unpack([upload.entry], [])
    except CourseError:
        return []
    texts = [data.decode(errors="replace") for name, data in files.items() if ".ipynb" in name]
    typed = [one for text in texts for one in TYPED.findall(text)]
    ids = (ESCAPE.sub(lambda code: chr(int(code[1], 16)), one) for one in typed)
    return list(dict.fromkeys(ids))[:MOST]
