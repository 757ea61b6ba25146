"""Where kg/, ontology/ and queries/ are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

KG = _ROOT / "kg"
ONTOLOGY = _ROOT / "ontology"
QUERIES = _ROOT / "queries"
