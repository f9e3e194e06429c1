version: v1.33.4
args:
  event-tll: 3h
