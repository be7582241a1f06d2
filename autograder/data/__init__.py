"""What crosses a process or is stored: values, replies, cases, results and their ids. It imports no other layer."""
