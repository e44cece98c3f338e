#!/bin/sh
# Prints the value of a node's label.
#
#   node-label.sh NODE LABEL
#
# Exits 2 when the cluster cannot be asked, which is no drift.
kubectl get node "$1" --output "go-template={{with .metadata.labels}}{{or (index . \"$2\") \"\"}}{{end}}" || exit 2
