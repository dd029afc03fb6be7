"""Scorers, calibration, the model file, and the shipped models."""
