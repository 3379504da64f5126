# Table I's ResNet.
/**:
  ros__parameters:
    preset: paper_resnet
    law: paper
    network:
      blocks: 4
      layers: 2
      neurons: 2
      bound: 1.0
    paper:
      gamma: 0.025
    # Without feedforward, this law is metres behind on a fast lap and swings wide of the path.
    safety:
      max_error: 6.0
      speed_margin: 4.0
      saturation_s: 20.0
      oscillation_accel: 5.0
      fence_vertical_margin: 2.0
