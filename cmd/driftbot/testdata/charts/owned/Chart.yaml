apiVersion: v2
name: owned
version: 1.0.0
