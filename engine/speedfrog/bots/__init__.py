"""The built-in players. `levels` names them, and `play` lets them move."""
