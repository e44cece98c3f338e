#!/bin/sh
# Prints each value that a flag has on the API servers, which kubeadm runs as pods.
#
#   apiserver-flag.sh FLAG
#
# Exits 2 when the cluster cannot be asked, which is no drift.
commands=$(kubectl get pods --namespace kube-system --selector component=kube-apiserver \
  --output 'jsonpath={range .items[*]}{.spec.containers[0].command[*]}{"\n"}{end}') || exit 2
printf '%s\n' "$commands" | awk -v flag="--$1=" '{
  value = "(not set)"
  for (i = 1; i <= NF; i++) if (index($i, flag) == 1) value = substr($i, length(flag) + 1)
  print value
}' | sort -u
