"""Knowing a role's header, however it is spelt."""

import re
import unicodedata
from functools import lru_cache

from faultlens.core.tables import Role

_HAN = "\u3400-\u9fff"
_SOUNDS_ALIKE = ("th", "t"), ("ph", "f"), ("y", "i")
_NEAR_MISS = 1000  # the rank of a header that only resembles a spelling


def words_in(cell: str) -> list[str]:
    text = unicodedata.normalize("NFKC", cell).casefold().replace("μ", "u")
    return re.findall(rf"[{_HAN}]+|[^\W_{_HAN}]+|%", text)


@lru_cache(4096)
def plain(cell: str) -> str:
    return "".join(words_in(cell))


def _sound(word: str) -> str:
    """So that "Oxigen" and "Acethylene" are known, while ethane and ethene stay apart."""
    for written, heard in _SOUNDS_ALIKE:
        word = word.replace(written, heard)
    return re.sub(r"([a-z])\1", r"\1", word)


class Names:
    """The headers by which a role is known."""

    def __init__(self, role: Role) -> None:
        spellings = list(dict.fromkeys(map(plain, (role.key, *role.spellings))))
        self._ranks = {spelling: rank for rank, spelling in enumerate(spellings)}
        self._is_number = role.is_number
        self._sounds = set(map(_sound, spellings))
        fillers = sorted(map(plain, role.fillers), key=len, reverse=True)
        self.fillers = set(fillers)
        # Chinese has no spaces to set a word apart.
        self._joined = re.compile("|".join(f for f in fillers if not f.isascii()) or "$^")

    def rank(self, cell: str) -> int | None:
        """The lower, the likelier."""
        if (rank := self._ranks.get(plain(cell))) is not None:
            return rank
        # A quantity may follow its sensor's name.
        named = re.split("[:\uff1a]", cell.strip(" :\uff1a"))[-1] if self._is_number else cell
        words = (self._joined.sub("", word) for word in words_in(named))
        rest = [word for word in words if word and word not in self.fillers]
        if (rank := self._ranks.get("".join(rest))) is not None:
            return rank
        sounds = list(map(_sound, rest))
        # Such as "Hydrogen (H2)", which says it twice.
        halves = (("".join(sounds[:n]), "".join(sounds[n:])) for n in range(len(sounds)))
        is_alike = any(b in self._sounds and (not a or a in self._sounds) for a, b in halves)
        return _NEAR_MISS if is_alike else None
