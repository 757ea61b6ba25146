"""The server: a SPARQL endpoint, a JSON API and pages. It parses, calls the library, renders."""
