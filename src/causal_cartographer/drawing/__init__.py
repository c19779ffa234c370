"""Drawing the map: layout, pictures, and the page that the explorer and the HTML export share."""
