"""The search for par. docs/solver-proofs.md explains the method."""
