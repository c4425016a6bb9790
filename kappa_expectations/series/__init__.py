"""One measurement of one stream of batches over time: its identity, its order, where it is kept."""
