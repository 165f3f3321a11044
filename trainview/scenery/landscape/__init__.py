"""The country round the tracks, generated from them and a seed.

Everything here is in car lengths from the middle of the tracks, so a line follower and a railway get the same
country. `Landscape` converts to the world's metres.
"""
