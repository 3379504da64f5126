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
