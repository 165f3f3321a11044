"""Picture to ordered centre line.

Several guesses at the ink are each cut into pieces and rejoined into routes. One measure judges all the
routes, and the best is doubted, centred and searched for markers. `trace` runs the stages.
"""
