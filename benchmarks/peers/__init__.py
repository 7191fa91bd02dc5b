"""Scripts of the fastest peers that write the same tables as a job. They import nothing of CORAZON's."""
