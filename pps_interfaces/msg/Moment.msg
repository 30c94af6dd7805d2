# Where the robot and the person are in a CloseUp. They move evenly from one moment to the next.

float64 seconds
float64 x
float64 y
float64 yaw                      # radians
geometry_msgs/Point[<=1] person
string caption                   # if empty, the one before stays
