"""Speedfrog: Chinese Checkers in a frog pond."""
