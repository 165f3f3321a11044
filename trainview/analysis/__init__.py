"""From trajectories to laps, a course, gaps and corners; and odometry and registration."""
