# A stack that needs no cloud: its "infrastructure" is a few files under live/.
terraform {
  required_providers {
    local = { source = "hashicorp/local" }
  }
}

variable "replicas" {
  default = 2
}

resource "local_file" "site_config" {
  filename = "${path.module}/live/site.conf"
  content  = "listen 8080\n"
}

resource "local_file" "maintenance_page" {
  filename = "${path.module}/live/maintenance.html"
  content  = ""
}

resource "terraform_data" "service" {
  input = { image = "nginx:1.27", replicas = var.replicas }
}

resource "terraform_data" "database_migration" {
  provisioner "local-exec" {
    command = "mkdir -p live && echo migrated >> live/migrations.log"
  }
}
