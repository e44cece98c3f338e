apiVersion: v1
kind: ConfigMap
metadata: {name: cache}
data: {size: "1"}
