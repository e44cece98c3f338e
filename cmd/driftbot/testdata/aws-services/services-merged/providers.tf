terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.46" }
  }
}
provider "aws" {
  region                  = "eu-west-1"
  s3_use_path_style       = true
  http_proxy              = "http://127.0.0.1:5187" # keeps host names with a prefix on the emulator
  skip_metadata_api_check = true
  max_retries             = 2
}
