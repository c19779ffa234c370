"""`ctg serve`: the explorer's page and its HTTP API."""
