# Table I's shallow network.
/**:
  ros__parameters:
    preset: paper_snn
    law: paper
    network:
      blocks: 0
      layers: 1
      neurons: 8
      bound: 4.0
    paper:
      gamma: 0.05
    # Without feedforward, this law is metres behind on a fast lap and swings wide of the path.
    safety:
      max_error: 6.0
      speed_margin: 4.0
      saturation_s: 20.0
      oscillation_accel: 5.0
      fence_vertical_margin: 2.0
