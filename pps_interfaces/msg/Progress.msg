# A participant has a new step, or an Answer has been dealt with.

string participant  # empty if the answer changed nothing
string answer_id    # the Answer that this confirms as stored, or refuses; empty if there is none
Refusal refusal
Step step           # the current step, unless the answer was refused
