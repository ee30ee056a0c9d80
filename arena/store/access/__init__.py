"""Secrets, sign-outs, and who may see which records."""
