"""The model boundary: back ends, validation, the reply cache and embeddings."""
