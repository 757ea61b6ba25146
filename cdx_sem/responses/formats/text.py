"""Bytes as text."""

import codecs
import re
from itertools import islice

from cdx_sem.base.errors import InputError
from cdx_sem.base.notices import warn
from cdx_sem.responses.sheet import shortened

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What spreadsheets save as. Offered every encoding, detectors take "Crohn’s" for a rare one.
_LIKELY = (
    "cp1252", "mac-roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "gb18030", "cp949",
    "utf-16-le", "utf-16-be",
)  # fmt: skip
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][^\r\n]{0,60}")
_FOREIGN_WORD = re.compile(r"[^\x00-\x7f][^\s,;|\"]{0,30}")
_FENCE = re.compile(r"\s*```\w*[ \t]*(?=[\r\n])")
_SAMPLE = 4096


def decode(name: str, content: bytes) -> str:
    """The text of a file, without a byte-order mark or a code fence around it."""
    marked = next((encoding for mark, encoding in _MARKS if content.startswith(mark)), None)
    wide = content[:_SAMPLE].count(0) * 4 > len(content[:_SAMPLE])
    try:
        text = _guessed(name, content) if wide and not marked else content.decode(marked or "utf-8")
    except UnicodeDecodeError:
        text = _guessed(name, content)
    text = text.removeprefix("\ufeff")
    if fence := _FENCE.match(text):
        text = text[fence.end() :].rstrip().removesuffix("```")
    return text


def _guessed(name: str, content: bytes) -> str:
    import chardet

    content = content.removeprefix(codecs.BOM_UTF8)
    telling = islice(_BEYOND_ASCII.finditer(content, _SAMPLE), 1000)
    later = [content[found.start() - 20 : found.end()] for found in telling]
    sample = content if len(content) < 25 * _SAMPLE else b"\n".join([content[:_SAMPLE], *later])
    if content[:_SAMPLE].count(0) > _SAMPLE // 4:
        sample = content[:_SAMPLE]
    encoding = chardet.detect(sample, include_encodings=_LIKELY, compat_names=False)["encoding"]
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: this is not text in an encoding that we know. "
            "Save the table as CSV UTF-8, xlsx, JSON or Parquet."
        ) from None
    if not str(encoding).startswith("utf") and (word := _FOREIGN_WORD.search(text)):
        example = re.split(r'[\s,;|"]', text[max(word.start() - 20, 0) : word.end()])[-1]
        warn(
            f"{name} is not UTF-8 and was read as {encoding}, which gives "
            f"{shortened(example)!r}. If that is wrong, save it as UTF-8."
        )
    return text
