"""The student's process: forked from a clean parent, confined by the kernel, and reached through a socket."""
