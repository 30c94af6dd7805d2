"""Which candidate a log of states and actions follows."""
