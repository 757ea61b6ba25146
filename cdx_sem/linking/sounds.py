"""Words by their sound, for those who spell by ear."""

import re
import zlib

BUCKETS = 1 << 16

_RULES = [
    (re.compile(pattern, re.MULTILINE), sound)
    for pattern, sound in (
        ("^p(?=[ns])", ""),
        ("t(?=io)|s?c(?=[eiy])|z", "s"),
        ("ch|ck|c|qu?", "k"),
        ("(?<=.)h", ""),
        ("[aeiouy]+", "a"),
        (r"(.)(?=\1)", ""),
    )
]
_CLOSE = str.maketrans("bvj", "pfg")


def sounds(words: list[str]) -> list[str]:
    """Each word with one letter for all vowels, and one for consonants that sound alike."""
    joined = "\n".join(words).replace("ph", "f").replace("x", "ks")
    for pattern, sound in _RULES:
        joined = pattern.sub(sound, joined)
    return joined.translate(_CLOSE).split("\n") if words else []


def letter_buckets(word: str) -> set[int]:
    """A bucket below `BUCKETS` for each triple of letters."""
    codes = list(map(ord, f" {word} "))
    triples = zip(codes, codes[1:], codes[2:], strict=False)
    return {(a * 961 + b * 31 + c) % BUCKETS for a, b, c in triples}


def sound_bucket(sound: str) -> int:
    """A bucket from `BUCKETS` up to twice that."""
    return BUCKETS + zlib.crc32(sound.encode()) % BUCKETS
