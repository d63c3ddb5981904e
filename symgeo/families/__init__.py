"""From a recipe or a Python call to a model, and from its source to g and T."""
