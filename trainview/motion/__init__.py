"""Things that move: trains, racers and flocks. The pose of each is a function of time."""
