"""Connections and curvature from g and T. Nothing here knows of densities."""
