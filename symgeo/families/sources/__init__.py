"""One module for each kind of source. Its `structure(model)` derives g and T."""
