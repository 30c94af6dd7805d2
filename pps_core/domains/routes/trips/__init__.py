"""The pool of trips that a lesson may ask about, and how it is found."""
