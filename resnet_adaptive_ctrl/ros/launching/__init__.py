"""What the launch files are made of. Only `outlive` works without the `launch` package."""
