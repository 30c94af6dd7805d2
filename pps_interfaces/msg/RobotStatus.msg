# What the driver is doing. It is published ten times a second, and at each change.

string DISARMED = "disarmed"
string IDLE = "idle"
string ANNOUNCING = "announcing"        # still, and about to move
string TRAVELLING = "travelling"        # on its way to the start: this is not a demonstration
string DEMONSTRATING = "demonstrating"

string phase
string reason                   # why it is disarmed: a reason of Demonstrate's result; else empty
string detail                   # what was measured, or how to mend it; may be empty
float64 armed_at                # Unix time at which it was last armed; 0 if never
bool simulated

bool located                    # false while there is no pose
geometry_msgs/PoseStamped pose  # in the map frame

string study                    # the last Heartbeat's, so that a study can see that it is heard
uint32 stops
