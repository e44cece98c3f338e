package terraform_test

import "testing"

func TestTwoLocalStatesInOneFolderAreBothScanned(t *testing.T) {
	r := newRepository(t, files{
		"main.tf":        holding(`"dev"`) + "terraform {\n  backend \"local\" {}\n}\n",
		".driftbot.yaml": "targets: [{name: dev, path: .}, {name: prod, path: ., backend_config: [path=prod.tfstate]}]",
	})
	r.run(".", "sh", "-c", "tofu init && tofu apply -auto-approve && sed 's/dev/prod/' terraform.tfstate >prod.tfstate")
	r.expect(map[string]string{"dev": "clean", "prod": aUpdated})
}
