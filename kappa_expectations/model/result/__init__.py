"""A gate's result as typed values. `as_json` turns it into `details` at the edge."""
