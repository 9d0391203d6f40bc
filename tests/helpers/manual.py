"""The code in the manual's pages, so that tests can run it."""

import re

from tests.helpers.command import ROOT


def code_blocks(page, language=r"\w+"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def code_block(page, word):
    """The first that holds this word."""
    return next(block for block in code_blocks(page) if word in block)
