# A study tells the driver that it is alive. The driver disarms when these end or `study` changes.

string study   # new for each start of the study node
uint32 stops   # how many stops it has ordered; the driver disarms whenever the count grows
string reason  # for the last of them
