"""Language server clients: a protocol client, and real editors with the shipped settings."""
