"""Reading what users write, however they saved it."""
