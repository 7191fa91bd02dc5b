"""The numbers behind each figure, small enough to send to a browser."""
