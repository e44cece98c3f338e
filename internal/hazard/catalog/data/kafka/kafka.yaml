types:
  - type: kafka_topic
    class: data
