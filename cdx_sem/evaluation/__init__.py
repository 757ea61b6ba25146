"""How accurate a method is, by group size, with honest uncertainty."""
