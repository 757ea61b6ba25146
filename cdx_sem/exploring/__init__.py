"""Looking at a graph: concepts, diagrams of their surroundings, and checks."""
