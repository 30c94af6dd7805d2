# A part of a Floor that one step points at.

string label
int32[] boxes  # four numbers for each rectangle, in cells: column, row, width, height
string rule    # such as keep_out, slow or none; empty while it is asked about
string text    # the rule in one sentence
bool former    # where a zone was before an update
