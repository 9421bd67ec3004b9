"""Fitting a scenario to what was measured on site."""
