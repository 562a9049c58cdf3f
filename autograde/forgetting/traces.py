"""Finding one student's name and IDs in text, and putting a stand-in in their place.

The text may be another student's answer, which must keep its mark. So an ID that could be a number
or a word of that answer is replaced only where it is called an ID.
"""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from autograde.records.roster import Student, by_any_id, folded
from autograde.reports.anonymous import ORDINARY, UNSPACED, WORD
from dtlesson.ids import plain_id

SHORTEST_NUMBER = 6  # digits of an ID that no answer is likely to be
BASE64 = r"[A-Za-z0-9+/]{64,}"
BEGINS = r"(?:(?<![^\W_])|(?<=\\[nt]))(?<!\d\.)"  # JSON that is cut off still has its escapes
ENDS = r"(?![^\W_]|\.\d)"
CALLED_ID = r"id(?:&#\d\d;|[^\w\n]){1,6}"
NEARBY = 100  # characters, within which a name or an ID lies
NEVER = "(?!)"
# In a notebook's stamps and in stored results, all that lies under these keys is an ID.
ID_KEYS = {
    *("id", "earlier_ids", "history", "student", "members", "work_of", "marked_with"),
    *("typed_id", "typed_ids", "numbers_of", "seen_ids", "decidable_ids"),
}


class Traces:
    def __init__(
        self,
        student: Student,
        stand_ins: dict[str, str],
        others: Collection[Student],
        course_text: str,
    ) -> None:
        """`stand_ins` has one for each of their IDs, by its plain spelling."""
        self.stand_ins = stand_ins
        self.stand_in = stand_ins[plain_id(student.id)]
        their_words = {folded(word) for other in others for word in _words_of(other)}
        common = {*ORDINARY, *map(folded, set(WORD.findall(course_text))), *their_words}
        telling = [name for name in stand_ins if _is_telling(name, student, common)]
        names = _names(student, others)
        words = [word for word in WORD.findall(student.name) if _is_rare(word, common)]
        lookalikes = [text for other in others for text in _holding(other, [*telling, *names])]
        self._classmates = by_any_id(others)
        self._short = [name for name in stand_ins if name not in telling]
        terms = {text.lower() for text in [*telling, *names, *words]}
        self._hints = [re.compile(_any_of([term]) + _ending(term)) for term in terms]
        self._hints += [re.compile(f"{CALLED_ID}{_any_of([name])}{ENDS}") for name in self._short]
        foreign = [word for term in [*names, *words] for word in term.split() if not word.isascii()]
        self._escaped = {json.dumps(word)[1:-1].lower() for word in foreign}
        self._names = set(map(folded, names))
        self._telling = set(telling)
        self._any_id = re.compile(f"{BEGINS}(?:{_any_of(stand_ins)}){ENDS}", re.IGNORECASE)
        self._trace = re.compile(
            rf"(?P<kept>{BASE64}|{BEGINS}(?:{_any_of(lookalikes)}){ENDS})"
            rf"|{_any_of(name for name in names if UNSPACED.fullmatch(name))}"
            rf"|{BEGINS}(?:{_any_of(names)}){ENDS}(?: \((?:{_any_of(stand_ins)})\))?"
            rf"|{BEGINS}(?P<telling>{_any_of(telling)}){ENDS}"
            rf"|(?P<label>(?<![a-z]){CALLED_ID})(?P<short>{_any_of(self._short)}){ENDS}"
            rf"|{BEGINS}(?<!\.)(?-i:{_any_of(map(str.title, words))}){ENDS}(?!\()",
            re.IGNORECASE,
        )

    def is_id(self, text: str) -> bool:
        return plain_id(text) in self.stand_ins

    def is_classmates_id(self, text: str) -> bool:
        return plain_id(text) in self._classmates

    def is_sure_name(self, text: str) -> bool:
        """Whether the whole text names them, wherever it stands."""
        return plain_id(text) in self._telling or folded(text) in self._names

    def renamed(self, text: str) -> str:
        """For a text that is an ID, theirs or another's."""
        return self.stand_ins.get(plain_id(text), text)

    def scrubbed(self, text: str) -> str:
        return self._trace.sub(self._replacement, text)

    def scrubbed_of_any_id(self, text: str) -> str:
        """For a text in which a short number can only be an ID."""
        return self._any_id.sub(lambda found: self.renamed(found[0]), self.scrubbed(text))

    def scrubbed_json(self, value: Any, is_id: bool = False) -> Any:
        if isinstance(value, str):
            return self.renamed(value) if is_id and self.is_id(value) else self.scrubbed(value)
        if isinstance(value, list):
            return [self.scrubbed_json(item, is_id) for item in value]
        if isinstance(value, dict):
            pairs = value.items()
            return {
                self.scrubbed(k): self.scrubbed_json(v, is_id or k in ID_KEYS) for k, v in pairs
            }
        return value

    def may_be_in(self, text: str) -> bool:
        """A quick look, which spares most notebooks and pages the slow one."""
        lowered = text.lower()
        if any(escaped in lowered for escaped in self._escaped):
            return True
        if any(f'"{name}"' in lowered for name in self._short):
            return True
        if len(lowered) != len(text):  # as with İ, so places in one do not hold in the other
            return True
        places = [found.start() for hint in self._hints for found in hint.finditer(lowered)]
        nearby = (text[max(at - NEARBY, 0) : at + NEARBY] for at in places)
        return any(self.scrubbed(part) != part for part in nearby)

    def _replacement(self, found: re.Match) -> str:
        if found["kept"]:
            return found[0]
        name = found["telling"] or found["short"] or ""
        return (found["label"] or "") + self.stand_ins.get(plain_id(name), self.stand_in)


def _is_telling(name: str, student: Student, common: set[str]) -> bool:
    if name.isdigit():
        return len(name) >= SHORTEST_NUMBER
    is_part_of_name = name in map(folded, WORD.findall(student.name))
    is_long = len(name) > (4 if name.isalpha() else 2)
    return is_long and not is_part_of_name and (folded(name) not in common or "@" in name)


def _is_rare(word: str, common: set[str]) -> bool:
    return len(word) > 2 and word.isalpha() and folded(word) not in common


def _words_of(student: Student) -> list[str]:
    return [*WORD.findall(student.name), student.id, *student.aliases]


def _names(student: Student, others: Collection[Student]) -> list[str]:
    """The whole name in each usual order, also run together. None if a classmate has it too."""
    words = student.name.replace(",", " ").split()
    if any(sorted(other.name.replace(",", " ").split()) == sorted(words) for other in others):
        return []
    if len(words) < 2:
        return UNSPACED.findall(student.name)
    orders = [words[n:] + words[:n] for n in range(len(words))]
    spellings = {" ".join(order) for order in orders} | {"".join(order) for order in orders}
    spellings |= {_unaccented(spelling) for spelling in spellings}
    return sorted(spellings | {unicodedata.normalize("NFD", one) for one in spellings})


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _holding(other: Student, terms: list[str]) -> Iterator[str]:
    """A classmate's name or ID of which the student's is a part, as `Ann Lee` of `Jo Ann Lee`."""
    for text in [other.name, other.id, other.email, *other.aliases]:
        if any(term.lower() in text.lower() for term in terms):
            yield text


def _any_of(texts: Iterable[str]) -> str:
    """A space stands for whatever parts two words of a name."""
    longest_first = sorted(texts, key=len, reverse=True)
    return (
        "|".join(re.escape(text).replace(r"\ ", "[ ,._-]{1,2}") for text in longest_first) or NEVER
    )


def _ending(term: str) -> str:
    """It is not the beginning of a longer word, if its script has spaces."""
    return "" if UNSPACED.fullmatch(term) else ENDS
