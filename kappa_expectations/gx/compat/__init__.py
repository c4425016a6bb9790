"""All that we use of GX that it does not call public. tests/gx/compat/ pins each use."""
