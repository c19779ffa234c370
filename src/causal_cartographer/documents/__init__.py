"""Files to documents, with one reader for each format."""
