# The search for doctests would import it, and with it sqlglot, which may be absent.
collect_ignore = ["stand_in.py"]
