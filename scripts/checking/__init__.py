"""Fitting the check's calibration, and measuring it on other pictures."""
