# Table I's PD: control law (11) without a network.
/**:
  ros__parameters:
    preset: paper_pd
    law: paper
    network:
      enabled: false
