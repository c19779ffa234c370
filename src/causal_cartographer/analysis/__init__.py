"""What the map says as a whole: concepts, drivers and effects, changes, paths and structure."""
