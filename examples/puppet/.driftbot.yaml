version: 1
targets:
  - name: fleet
    engine: puppet
    puppet:
      facts: facts
      baseline: {ref: deployed}
      # What each node's certificate says. Facts from PuppetDB or a server's cache already hold it.
      trusted:
        "web*": {pp_role: web}
        "db*": {pp_role: database}
