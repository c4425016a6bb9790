"""The public functions, none of which needs a GX context."""
