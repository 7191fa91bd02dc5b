"""Text with tabs, commas, semicolons or spaces between its cells."""
