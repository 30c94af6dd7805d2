# A polygon in a CloseUp.

string kind    # stop, slow, unsure, reach, thing or solid
string label
geometry_msgs/Point[] corners
bool carried   # it moves with the robot, and its corners are in the robot's frame
