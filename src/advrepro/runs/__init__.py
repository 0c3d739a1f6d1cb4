"""What a run is, how it is stored, and what the jobs that make one share."""
