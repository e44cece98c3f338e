types:
  - type: helm_release
    class: traffic
    traits: [workload]

settings:
  - attribute: replicaCount
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
