"""Tracks to geometry."""
