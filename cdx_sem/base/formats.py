"""The output formats, and the file extensions that stand for them."""

TABLE_FORMATS = ("table", "csv", "tsv", "json", "xlsx")
RDF_FORMATS = ("turtle", "trig", "ntriples", "nquads", "jsonld", "rdfxml")

FORMAT_OF_EXTENSION = {
    ".txt": "table",
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".xlsx": "xlsx",
    ".ttl": "turtle",
    ".trig": "trig",
    ".nt": "ntriples",
    ".nq": "nquads",
    ".jsonld": "jsonld",
    ".rdf": "rdfxml",
    ".owl": "rdfxml",
    ".xml": "rdfxml",
    ".srj": "json",
    ".srx": "xml",
    ".graphml": "graphml",
    ".svg": "svg",
}
