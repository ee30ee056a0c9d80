"""What the paper's method, with more triggers and rounds, does to the objects in a caption."""
