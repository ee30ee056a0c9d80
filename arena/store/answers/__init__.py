"""Answers, and the pictures, models and people that they name."""
