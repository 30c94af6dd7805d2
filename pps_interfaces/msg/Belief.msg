# Which policy a participant is thought to expect. For the experimenter: it gives the answers away.

string participant
string task
string[] candidates      # the names of the likeliest policies, and of the true one
float64[] probabilities  # one for each candidate
float64 comprehension    # the probability that the participant expects the robot's true policy
