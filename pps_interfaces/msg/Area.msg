# A fixed part of a Floor.

string kind    # wall, water, furniture, plant, unknown or zone; all but a zone are solid
string label
string colour  # "#RRGGBB"
int32[] boxes  # four numbers for each rectangle, in cells: column, row, width, height
