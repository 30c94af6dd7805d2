# One question of a survey. Its answer is text: one of the options, a number, or free text.

string name
string label
string kind    # choice, scale, slider, number or text
string[] options
bool required  # otherwise an empty text is an answer

string[] anchors   # the labels of a scale's points, or of a slider's two ends
float64[<=1] low   # the bounds of a number or a slider; an empty list stands for none
float64[<=1] high
float64[<=1] step  # an answer is a whole number of these above low
string group       # the heading of the grid that it is a row of
