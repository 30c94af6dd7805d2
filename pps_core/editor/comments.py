"""Removes the comments that `pps init` wrote, once an edit has made them untrue."""

import re
from typing import Any

# Beside a region. Once that is a zone, its entry gives the rule.
RULE = re.compile(r"\s*# (keep out|avoid|lane|slow, \d+% of full speed)\s*")
# The start of each sentence, which ends its line, and the lists that it is about.
SENTENCES = {
    " These are EXAMPLES: replace them with your own.": ["goals"],
    " The goals and zones are EXAMPLES: replace them with your own.": ["goals", "zones"],
    " To add zones, delete the [] and write lines like the last": ["zones"],
}


def refreshed(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """`text` held the data `old`, and now holds `new`."""
    for sentence, keys in SENTENCES.items():
        if any(old[key] != new[key] for key in keys):
            text = re.sub(rf"(?m)^(#.*){re.escape(sentence)}.*$", r"\1", text)
    for key in new["floor"].keys() - old["floor"].keys():
        text = re.sub(rf"(?m)^  # {key}: map/{key}\.yaml .*\n", "", text)
    return text
