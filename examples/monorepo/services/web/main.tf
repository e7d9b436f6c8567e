terraform {
  backend "local" {}
}

variable "deploy_directory" {
  type    = string
  default = "deployed"
}

module "config" {
  source = "../../modules/config-file"

  filename = "${var.deploy_directory}/web.json"
  settings = { replicas = "3" }
}
