"""What the user declared, as plain immutable data."""
