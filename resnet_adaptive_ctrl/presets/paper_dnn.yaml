# Table I's deep network.
/**:
  ros__parameters:
    preset: paper_dnn
    law: paper
    network:
      blocks: 0
      layers: 32
      neurons: 2
      bound: 8.0
    paper:
      gamma: 0.1
