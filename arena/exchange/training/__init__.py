"""Training sets in their own layouts: finding their captions, and writing them back with new ones."""
