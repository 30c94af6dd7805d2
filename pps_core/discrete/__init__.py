"""Tasks of states and actions, with candidate policies: the paper's model."""
