"""Hiding the roster's names and IDs in what students wrote, without wrecking it.

Hidden wherever they stand: whole names, email addresses, IDs, and a home folder's name in a path.
One word of a name is hidden too, unless it is an ordinary word. That is hidden only where it has a
capital that nothing else explains. A short number is hidden only where it is called an ID.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import permutations

from autograde.records.roster import Student, folded

HIDDEN = "‹name›"
SHORTEST_NUMBER = 5  # digits of an ID that is hidden without a label
USERS_OF_A_WORD = 3  # students who write it in small letters, for it to count as ordinary
WORD = re.compile(r"[^\W_][\u0300-\u036f]*(?:[^\W_][\u0300-\u036f]*)*")
JOINT = re.compile(r"[\s,._@+'’-]{1,3}")
TINY_WORDS = re.compile(r"[a-z]{1,2}( [a-z]{1,2})+")  # "to an" is not An To
PICTURE = re.compile(r"(data:image/[\w+]+;base64,[\w+/=]+)")
HOME = re.compile(r"([/\\](?:Users|home|autograded|submitted)[/\\]+)[^/\\\n\"']{1,60}(?=[/\\])")
LABEL = re.compile(r"(?i)(?<![a-z])(id|student|matric\w*)( n(o|r|umber))?( is)?[\W_]{0,5}$")
SENTENCE_START = re.compile(r"(^|[.!?:\n])[\s\"'*_#>(-]*$")
UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}")
# Names that are also words of English, or of Python.
ORDINARY = """ai all and any are art ash bar bell best bill black blue bob brown bush can case
chance child close cross day dean del den der drew due early else fair few field ford forest frank
good grace grant gray green grey guy hall hand has head her hill him hope how hunt just key king
lane large law lead leaf learn less light lin line little long love low main major man many mark
marks max may mean miles min minor more new nice noble one page park pass pat per power price rain
rich right rock root rose row said same sample see self set sharp short sin small son strong student
sum summer sun sunny tan test than the then true van von ward way weeks well west white will win
wind winter wise wood woods young""".split()  # noqa: SIM905
Words = tuple[str, ...]

_folded = cache(folded)


class Hider:
    def __init__(
        self, roster: Iterable[Student], course_text: str, texts: Mapping[str, str]
    ) -> None:
        """`texts` has what each student wrote."""
        students = list(roster)
        self.own = {student.id: set(_single_words(student)) for student in students}
        self.single = set[str]().union(*self.own.values())
        self.whole = {words for student in students for words in _phrases(student)}
        self.starts = {words[:n] for words in self.whole for n in range(1, len(words) + 1)}
        unspaced = {found for student in students for found in _unspaced(student.name)}
        longest_first = sorted(unspaced, key=len, reverse=True)
        self.unspaced = re.compile("|".join(longest_first) or "(?!)")
        self.taught = set(WORD.findall(course_text))
        self.ids = {_folded(text) for student in students for text in _ids(student)}
        common = self._common(texts) - self.ids
        self.ordinary = common.union(map(_folded, [*ORDINARY, *self.taught]))

    def _common(self, texts: Mapping[str, str]) -> set[str]:
        users = Counter[str]()
        for student, text in texts.items():
            small = filter(str.islower, set(WORD.findall(text)))
            users.update(set(map(_folded, small)) - self.own.get(student, set()))
        return {word for word, count in users.items() if count >= USERS_OF_A_WORD}

    def hide(self, text: str, authors: Iterable[str] = ()) -> str:
        own = set[str]().union(*(self.own.get(author, ()) for author in authors))
        parts = PICTURE.split(text)
        parts[::2] = [self._hide(part, own) for part in parts[::2]]
        return "".join(parts)

    def _hide(self, text: str, own: set[str]) -> str:
        text = self.unspaced.sub(HIDDEN, HOME.sub(rf"\1{HIDDEN}", text))
        words = list(WORD.finditer(text))
        pieces = []
        done = 0
        for place, word in enumerate(words):
            if word.start() < done:
                continue
            end = self._end_of_phrase(words, place)
            if end or self._is_telling(word, own):
                pieces += [text[done : word.start()], HIDDEN]
                done = end or word.end()
        return "".join([*pieces, text[done:]])

    def _end_of_phrase(self, words: list[re.Match], place: int) -> int:
        """Of the longest whole name or ID that begins here; 0 if none does."""
        start = words[place].start()
        end = 0
        phrase: Words = ()
        for number in range(place, len(words)):
            word = words[number]
            phrase += (_folded(word[0]),)
            is_joined = number == place or JOINT.fullmatch(
                word.string, words[number - 1].end(), word.start()
            )
            if phrase not in self.starts or not is_joined:
                break
            if phrase in self.whole and not TINY_WORDS.fullmatch(word.string, start, word.end()):
                end = word.end()
        return end

    def _is_telling(self, word: re.Match, own: set[str]) -> bool:
        key = _folded(word[0])
        if key not in self.single and key not in self.ids:
            return False
        before = word.string[max(word.start() - 30, 0) : word.start()]
        if key in self.ids and not key.isalpha() and LABEL.search(before):
            return True
        if key.isdigit():
            return len(key) >= SHORTEST_NUMBER and not re.search(r"\d[.,]$", before)
        if key not in self.single:
            return False
        if key not in self.ordinary and len(key) > 2:
            return True
        if not word[0][0].isupper() or word[0] in self.taught:
            return False
        return key in own or not SENTENCE_START.search(before)


def _words(text: str) -> Words:
    return tuple(map(_folded, WORD.findall(text)))


def _ids(student: Student) -> list[str]:
    mailbox = student.email.partition("@")[0]
    return [text for text in [student.id, student.email, mailbox, *student.aliases] if text]


def _single_words(student: Student) -> Iterator[str]:
    """Also the name run together, as in `quillmara`."""
    name = [word for word in _words(student.name) if len(word) > 1 and not word.isdigit()]
    yield from name
    yield from map("".join, permutations(name, 2))
    yield from (words[0] for words in map(_words, _ids(student)) if _is_one_word(words))


def _is_one_word(words: Words) -> bool:
    return len(words) == 1 and len(words[0]) > 1 and not words[0].isdigit()


def _phrases(student: Student) -> Iterator[Words]:
    """Those of several words, and the IDs that mix letters and digits."""
    name = _words(student.name)
    yield from permutations([word for word in name if len(word) > 1 and not word.isdigit()], 2)
    for words in [name, *map(_words, _ids(student))]:
        text = "".join(words)
        is_mixed = len(text) > 2 and not text.isalpha() and not text.isdigit()
        is_short_number = text.isdigit() and len(text) < SHORTEST_NUMBER
        if is_mixed or len(words) > 1 and not is_short_number:
            yield words


def _unspaced(name: str) -> list[str]:
    """In scripts that put no space between words, a name is looked for inside them."""
    return UNSPACED.findall(f"{name} {''.join(name.split())}")
