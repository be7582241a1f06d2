"""Times rnnlab beside stock nbgrader, Otter and plain pytest. Run: python -m benchmarks"""
