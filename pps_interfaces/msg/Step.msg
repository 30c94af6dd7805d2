# One screen of a study. No open question holds its answer, and no step an arm or a belief, so a
# participant may see it.

uint8 NO_VERDICT=0
uint8 READY=1
uint8 NOT_YET=2

int64 number      # an Answer names this
string kind       # question, route, select, demonstration, notice, consent, survey, ranking or done
string title
string text       # plain text; an empty line starts a paragraph
float64 progress  # 0 to 1
string task       # the name under which get_floor has its floor; empty if there is none
Frame[] frames    # the state that a question asks about, or the states of a demonstration
Choice[] choices  # a question's answers, the action taken in each frame, or a ranking's suggestions
Field[] fields    # a survey's questions
string code       # the completion code, when done
string link       # where to go next, when done
bool busy         # a robot has yet to finish this demonstration, so it cannot be confirmed
string robot      # empty, waiting, stopped, announcing, travelling, demonstrating, finished or aborted

# Places are in metres in the map frame. An empty list stands for none.
geometry_msgs/Point[<=1] start
geometry_msgs/Point[<=1] goal
geometry_msgs/Point[] route  # the robot's, from start to goal, in a demonstration
float64[] paces              # the share of its full speed at which it leaves each of those
geometry_msgs/Point[] drawn  # the person's route, which this demonstration corrects
string zone                  # the name of the zone that a question asks about
geometry_msgs/Point[] obstacles  # temporary boxes: each one's south-west and north-east corners
string rule                  # whose zones are to be selected
string[] zones               # the names of those on offer, in the order of marks
bool unsure                  # it also takes an Answer of the type UNSURE
Mark[] marks                 # what to highlight
float64[<=4] window          # what must be in view: west, south, east and north
CloseUp[<=1] closeup         # a question or a notice shows this in place of the floor
bool goes_on                 # the robot's run does not end where this demonstration does
string feedback              # in training, a line on the answer before this step
string result                # of that answer: right, wrong or unsure
uint8 ready                  # the verdict on the last page of a training: READY or NOT_YET
bool again                   # the last page offers another try

Translation[] translations   # its texts in the study's languages, where they differ
