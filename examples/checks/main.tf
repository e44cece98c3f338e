# A provisioner runs once. If someone takes the label off later, the plan stays clean.
resource "terraform_data" "gpu_label" {
  triggers_replace = ["gpu-1", "nvidia"]

  provisioner "local-exec" {
    command = "kubectl label node gpu-1 example.test/accelerator=nvidia --overwrite"
  }
}
