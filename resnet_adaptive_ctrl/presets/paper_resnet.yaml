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
