# What stays the same in every state of a task. A task with no floor has no columns.

string task   # the Step.task that it belongs to
int32 columns
int32 rows
Area[] areas
string robot  # its icon: rover or drone
float64 cell  # the side of a cell, in metres

# The bottom-left corner in the map frame, in metres and radians.
float64 x
float64 y
float64 yaw

float64 radius  # of a robot that drives freely, in metres; 0 if it moves cell by cell
Translation[] translations  # its labels in the study's languages, where they differ
