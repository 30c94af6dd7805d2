"""PPS teaches a person what a robot will do."""
