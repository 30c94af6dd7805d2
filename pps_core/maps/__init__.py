"""Nav2's map, masks, parameters and costmap, and geometry on them."""
