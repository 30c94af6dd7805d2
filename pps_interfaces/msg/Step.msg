# One screen of a study. It holds no right answer, arm or belief, so a participant may see it.

int64 number      # an Answer names this
string kind       # question, demonstration, notice, consent, survey, ranking or done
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
