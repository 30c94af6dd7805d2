"""Reading a report."""

import base64
import html
import re
from xml.etree import ElementTree


def section(page, name):
    return re.search(f'<section id="{name}">(.*?)</section>', page, re.S)[1]


def table(page, name):
    """The words in each cell below the header."""
    body = re.search(f'<table class="{name}">.*?</thead>(.*?)</table>', page, re.S)[1]
    return [
        [
            html.unescape(" ".join(re.sub("<[^>]*>", " ", cell).split()))
            for cell in re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row, re.S)
        ]
        for row in re.findall("<tr>(.*?)</tr>", body, re.S)
    ]


def figures(page):
    """The words in each figure."""
    sources = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]*)"', page)
    return [" ".join(ElementTree.fromstring(base64.b64decode(s)).itertext()) for s in sources]
