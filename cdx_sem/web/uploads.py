"""A visitor's responses, within limits that keep one request from tying up the server.

They only ever reach the library as an `Upload` or as `Records`: a string would be read as a path.
"""

import io
import re
import zipfile
from collections import Counter

from cdx_sem.api.inputs import responses_from
from cdx_sem.base.errors import InputError
from cdx_sem.base.method import Method
from cdx_sem.responses.reading import Records, Upload
from cdx_sem.responses.records import Responses
from cdx_sem.web.guard import too_large
from cdx_sem.web.site import Site

MOST_ENTRIES = 100_000
MOST_ENTRIES_PER_CASE = 2_000

_WORKBOOK_GROWTH = 10
_PACKED = re.compile(rb"\x1f\x8b|BZh|\xfd7zXZ|PAR1|PK\x05\x06|.{257}ustar", re.DOTALL)
_LONGEST_NAME = 100


def upload(site: Site, name: str, content: bytes) -> Upload:
    """Refuses what may unpack to far more than was sent."""
    name = name[-_LONGEST_NAME:] or "the upload"
    if len(content) > site.settings.upload_bytes:
        raise too_large(site.settings)
    if _PACKED.match(content):
        raise InputError(
            f"{name} is compressed. Upload it as CSV or xlsx, or use the command line."
        )
    if not content.startswith(b"PK\x03\x04"):
        return Upload(name, content)
    if _unpacked_size(name, content) > _WORKBOOK_GROWTH * site.settings.upload_bytes:
        limit = _WORKBOOK_GROWTH * site.settings.max_upload
        raise InputError(f"{name} unpacks to more than {limit:g} MB. Use the command line.")
    # Under an RDF file's name, the archives inside it would be opened too.
    return Upload(name if name.lower().endswith(".xlsx") else f"{name} (as xlsx)", content)


def visitors_responses(site: Site, source: Upload | Records) -> Responses:
    responses = responses_from(site.space, source, Method(), None)
    entries: Counter[str] = Counter()
    for differential in responses.differentials:
        entries[differential.case_id] += len(differential.entries)
    ((case_id, most),) = entries.most_common(1)
    if entries.total() > MOST_ENTRIES or most > MOST_ENTRIES_PER_CASE:
        raise InputError(
            f"{source.name} has {entries.total():,} entries, {most:,} of them for case "
            f"{case_id!r}. The server takes {MOST_ENTRIES:,}, and {MOST_ENTRIES_PER_CASE:,} for "
            "one case. Use the command line."
        )
    return responses


def _unpacked_size(name: str, content: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(f"{name} is damaged ({error}). Save it again.") from None
