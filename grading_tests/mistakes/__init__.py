"""Known mistakes, each written as an edit of the reference."""
