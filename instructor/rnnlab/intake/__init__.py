"""Finding the students in a folder or a download, and reading their files safely."""
