"""Flight logs and what is made from them."""
