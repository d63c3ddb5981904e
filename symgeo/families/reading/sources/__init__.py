"""One function for each source key of a recipe. It takes the table of names and gives the model."""
