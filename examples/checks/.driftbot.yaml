version: 1
targets:
  - name: cluster
    checks:
      - name: The GPU node carries its label
        run: [./checks/node-label.sh, gpu-1, example.test/accelerator]
        expect: nvidia
        fail_codes: 1
      - name: The API server trusts the registry's OIDC issuer
        run: [./checks/apiserver-flag.sh, oidc-issuer-url]
        expect: https://registry.example.test
        fail_codes: 1
    health:
      - name: The API server is ready
        run: [kubectl, get, --raw, /readyz]
        expect: ok
