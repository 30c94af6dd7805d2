# One question of a survey. Its answer is text: one of the options, a number, or free text.

string name
string label
string kind    # choice, number or text
string[] options
bool required  # otherwise an empty text is an answer
