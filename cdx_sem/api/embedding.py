"""Building the vectors that the `text` and `rotate` similarities and some linkers need."""

from cdx_sem.api.space import Space
from cdx_sem.base.method import Method
from cdx_sem.graph.name_embedding import embed_names
from cdx_sem.results.tables import Table
from cdx_sem.similarity import text


def embed_text(space: Space, *, encoder: str | None = None) -> Table:
    """Embed every name of the graph. Only names that this encoder has not seen are encoded."""
    graph = space.graph()
    built = embed_names(graph, encoder)
    record = built.record
    kernel = text.build(graph, Method(encoder=encoder)).calibration
    return Table(
        ("encoder", "names", "encoded", "dimensions", "alpha", "sigma"),
        [
            (
                record.model,
                record.count,
                built.encoded,
                record.dimensions,
                kernel.alpha,
                kernel.sigma,
            )
        ],
    )
