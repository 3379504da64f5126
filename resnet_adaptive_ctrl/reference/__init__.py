"""What to follow: paths, track files and moving targets."""
