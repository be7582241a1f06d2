"""Names a mistake, and puts all feedback into words."""
