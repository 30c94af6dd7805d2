"""What a Nav2 robot does near a person: read from its files, and taught as facts."""
