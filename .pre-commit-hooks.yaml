- id: kubevet
  name: kubevet
  description: Check that Kubernetes' own components will start with the configuration in this repository.
  language: golang
  entry: kubevet check
  # One run over the whole repository: a file is judged with those that it joins,
  # and deleting a file can break the ones that stay.
  pass_filenames: false
  always_run: true
  # Warnings and unchecked files show even when the commit may pass.
  verbose: true
