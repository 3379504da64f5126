# The default law with the network removed.
/**:
  ros__parameters:
    preset: no_network
    network:
      enabled: false
