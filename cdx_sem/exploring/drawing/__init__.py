"""Diagrams as SVG, in a layered layout. `svg.draw` is the way in."""
