"""One reader for each format of terminology. Each writes a `Translation`."""
