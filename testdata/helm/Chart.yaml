apiVersion: v2
name: cluster
version: 0.1.0
