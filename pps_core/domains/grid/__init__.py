"""Tasks on a floor: a drawing or a Nav2 map, with goals to visit and rules to keep."""
