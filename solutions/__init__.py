"""The reference solutions. Never hand these out."""
