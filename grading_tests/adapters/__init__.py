"""Code that runs beside a student's, for arguments and results that are not plain data."""
