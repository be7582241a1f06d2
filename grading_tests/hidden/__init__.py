"""The checks that decide the marks. Never hand these out."""
