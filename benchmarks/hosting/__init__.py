"""An instance under faults, under a crowd, and with many stored jobs. Everything runs on loopback."""
