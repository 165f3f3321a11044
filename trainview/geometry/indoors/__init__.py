"""What is indoors: a contest's hall, course and robot, and the things on a desk."""
