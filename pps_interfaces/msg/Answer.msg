# A participant's reply to a step. Publish it until a Progress names its id: a repeat changes nothing.

uint8 INDEX=0  # to a question
uint8 FLAG=1   # to a demonstration, a notice or a request for consent
uint8 TEXTS=2  # to a survey, a ranking or a selection of zones
uint8 PLACES=3 # to a request for a route
uint8 UNSURE=4 # to any question of a training
float64 UNTIMED=-1.0

string id     # any unique text that is no secret
string token  # from start_session
int64 number  # of the step

uint8 type    # which is the value: index, flag, texts or places
int64 index
bool flag
string[] texts

float64 seconds -1.0  # from showing the step to the tap, by the tablet's clock, or UNTIMED

geometry_msgs/Point[] places  # the person's route, in metres in the map frame

string language  # in which the step was read; if empty, the study's first
