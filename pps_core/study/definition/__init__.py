"""The study file: reading it, checking it, translating it, and telling its versions apart."""
