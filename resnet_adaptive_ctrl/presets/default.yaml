# The composite ResNet-adaptive law. Its values are the schema's defaults.
/**:
  ros__parameters:
    preset: default
