"""What runs on a student's machine: the public checks, the scoreboard and the hand-in command."""
