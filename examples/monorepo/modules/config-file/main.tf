# A file stands in for a cloud resource: Terraform manages it, and a person can change it by hand.

terraform {
  required_providers {
    local = {
      source = "hashicorp/local"
    }
  }
}

variable "filename" {
  type = string
}

variable "settings" {
  type = map(string)
}

resource "local_file" "this" {
  filename = var.filename
  content  = jsonencode(var.settings)
}
