"""Every failure that cdx-sem reports. A message says what is wrong, where, and what to do."""


class CdxError(Exception):
    """The base of all errors that cdx-sem raises on purpose."""


class UsageError(CdxError, ValueError):
    """An option has an impossible value, or options contradict each other."""


class InputError(CdxError):
    """A file or table cannot be read, or lacks what the method needs."""


class StoreError(CdxError):
    """The store is missing, damaged or too new, or does not hold what was asked for."""


class QueryError(CdxError):
    """A SPARQL query is unknown, malformed or refused."""


class EndpointError(CdxError):
    """A remote SPARQL endpoint failed, or gave an incomplete answer."""


class MissingExtraError(CdxError):
    """The operation needs an optional part of the install."""
