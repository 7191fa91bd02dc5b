"""What each `corazon` command does."""
