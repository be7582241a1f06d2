"""The checks that students get."""
