"""Geometry to frames."""
