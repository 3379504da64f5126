"""The `resnet-ctrl` command. A subcommand's module is imported only when it runs."""
