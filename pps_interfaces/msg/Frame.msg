# One state of a task: a robot and items on the floor, or without a floor a picture or a caption.

int16 NO_HEADING=-1

bool has_robot    # whether column, row and heading mean anything
int32 column      # cells from the left
int32 row         # cells from the bottom
int16 heading -1  # degrees counter-clockwise from east; NO_HEADING if it moves in any direction
Item[] items
string caption
string image      # a data: URL, the address of a picture or a video for get_media, or empty
float64 pace 1.0  # the share of its full speed at which the robot leaves this state
string[] clip     # the addresses of the pictures that lead up to image
float64 seconds   # how long they play
