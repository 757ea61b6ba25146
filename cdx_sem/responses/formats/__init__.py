"""One reader for each kind of file or table. Each gives sheets."""
