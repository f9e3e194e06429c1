# Refusals for which kubevet has no error that names the setting. They count as missed in the figures, but
# do not fail a sample. Each names the trials by a regular expression.
[]
