"""The recipe as a form. Its fields are made from the recipe classes, so a new option needs no code here."""
