"""Seeded simulations of error rates. Each prints a table of the manual."""
