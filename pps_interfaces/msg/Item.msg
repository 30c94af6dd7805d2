# A thing on one cell of a Floor.

int16 NO_HEADING=-1

string icon       # such as goal, door or fire
string label
string colour     # "#RRGGBB"
int32 column      # cells from the left
int32 row         # cells from the bottom
string badge      # a short mark, such as "3"
int16 heading -1  # the only direction in which it is entered: degrees counter-clockwise from east
