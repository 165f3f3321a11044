"""The story: a short clip that explains a lap, cut from a comparison and made of ordinary shots.

`chapters` chooses what is told, `timing` when, and `framing` by which camera. `closing` words the end.
`edit` makes the shots of these, and `files` writes them.
"""
