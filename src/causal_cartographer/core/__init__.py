"""Pure logic: no files, no network and no model."""
