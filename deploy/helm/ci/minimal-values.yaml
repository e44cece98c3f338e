# All that a first install needs.
image: {repository: driftbot}
forge: {url: "https://git.example.test", existingSecret: driftbot-forge}
repositories: [acme/infra]
