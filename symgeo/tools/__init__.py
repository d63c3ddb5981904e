"""What stands on a manifold: divergences, geodesics, fitting, verification, plots and batches."""
