# A demonstration chosen for a participant. It is a record: only the demonstrate action moves a robot.

int64 NO_STATE=-1

string participant
string task
int64 number     # of the step that shows it
int64[] states
int32[] actions  # the robot takes actions[i] in states[i]
int64 end        # the state that it ends in; NO_STATE on a route task, which has none
string reason    # why it was chosen; for the experimenter

geometry_msgs/Point[] route  # on a route task, the robot's, in metres in the map frame
