# An action or an answer, as a button shows it.

string label
string icon  # stay, east, north, west, south, forward, backward, turn_left, turn_right, or empty
string rule  # in a question about a zone, what this answer means, such as keep_out or none
