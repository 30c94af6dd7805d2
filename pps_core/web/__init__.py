"""The tablet page and the experimenter console."""
