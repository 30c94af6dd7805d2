"""Route tasks: where a Nav2 robot drives, and what a person's drawing of it shows. No I/O."""
