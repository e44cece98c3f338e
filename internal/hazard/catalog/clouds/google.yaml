provider: google
name: Google Cloud
