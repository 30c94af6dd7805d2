# One state of a demonstration. From one to the next the robot stays, turns, or moves one cell.

int16 NO_HEADING = -1

int32 column      # from the left of the floor
int32 row         # from the bottom
int16 heading -1  # 0, 90, 180 or 270 degrees counter-clockwise from along a row, or NO_HEADING
float32 pace 1.0  # the share of its full speed at which the robot leaves this state, 0.05 to 1
