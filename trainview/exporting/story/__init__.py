"""The story: a short clip that explains a lap, cut from a comparison and made of ordinary shots.

`chapters` chooses what is told, `framing` chooses each camera, `edit` makes the shots, and `files` writes them.
"""
