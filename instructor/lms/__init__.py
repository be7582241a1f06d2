"""Canvas, Moodle and Gradescope."""
