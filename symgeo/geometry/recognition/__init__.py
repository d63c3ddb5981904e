"""What kind of space a manifold is, computed from its curvature."""
