variable "cluster_name" {
  type = string
}

variable "cluster_version" {
  type = string
}

variable "addon_versions" {
  description = "Pinned builds by add-on. Without a pin, the plan changes whenever AWS publishes one."
  type        = map(string)
}

variable "cluster_role_arn" {
  type = string
}

variable "node_role_arn" {
  type = string
}

variable "subnet_ids" {
  type = list(string)
}
