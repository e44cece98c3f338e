types:
  - type: [google_pubsub_topic, google_pubsub_subscription]
    class: data
    traits: [passing-data]

settings:
  - type: google_pubsub_subscription
    attribute: dead_letter_topic
    means: redundancy
    safe: on
    example: {from: one, to: null}
