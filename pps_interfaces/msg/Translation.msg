# Some texts in one language. For a step, a floor or the welcome, each key is a path into its HTTP
# form, such as choices.2.label. A text that is not listed is the same as in the message itself.

string language  # such as es or pt-BR
string[] keys
string[] texts   # one for each key
