"""Keeps one plugin's imports and settings from reaching another. It knows nothing of components."""
