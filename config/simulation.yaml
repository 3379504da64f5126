# What sim.launch.py and sitl.launch.py start from. A file given as config:= goes on top.
/**:
  ros__parameters:
    flight:
      arm: true
