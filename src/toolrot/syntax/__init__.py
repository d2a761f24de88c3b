"""One module per file format, each the only importer of its parser."""
