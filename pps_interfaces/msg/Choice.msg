# An action or an answer, as a button shows it.

string label
string icon  # stay, east, north, west, south, forward, backward, turn_left, turn_right, or empty
