"""What tests and benchmarks share: simulated time, the stage, scripted players and chaos."""
