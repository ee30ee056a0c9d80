"""Ratings from votes, what stands beside them, and which pair to rate next."""
