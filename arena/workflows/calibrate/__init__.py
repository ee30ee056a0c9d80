"""Fitting a verifier to a user's own labels."""
