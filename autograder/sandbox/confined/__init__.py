"""The far side of the sandbox. A student's code runs here, so nothing that comes from here is trusted."""
