# The robot and a person from above, to scale: a still of one moment, or an animation. It is on no
# floor, and no robot performs it. Places are in metres from where the robot's x, y and yaw are 0.

float64[4] window            # what must be in view: west, south, east and north
geometry_msgs/Point[] body   # the robot's outline, in its own frame
Moment[] moments
Shape[] shapes
Spot[] spots
geometry_msgs/Point[] arrow  # a line that shows how the robot is moving, in a still
