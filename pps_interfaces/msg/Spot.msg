# A place in a CloseUp. A tap on it gives the choice of the same label.

string label
float64 x
float64 y
