version: v1.34.1
audit: false
args:
  profiling: "false"
