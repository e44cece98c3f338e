version: 1
targets:
  - path: stacks/app      # found without being listed; this only adds to it
    environment: demo
