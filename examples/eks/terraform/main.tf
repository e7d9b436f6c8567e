terraform {
  backend "s3" {}

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

resource "aws_eks_cluster" "this" {
  name     = var.cluster_name
  version  = var.cluster_version
  role_arn = var.cluster_role_arn

  vpc_config {
    subnet_ids = var.subnet_ids
  }
}

# The nodes follow the control plane.
resource "aws_eks_node_group" "this" {
  cluster_name  = aws_eks_cluster.this.name
  version       = aws_eks_cluster.this.version
  node_role_arn = var.node_role_arn
  subnet_ids    = var.subnet_ids

  scaling_config {
    min_size     = 2
    desired_size = 2
    max_size     = 4
  }
}

# The add-ons follow the nodes.
resource "aws_eks_addon" "this" {
  for_each = var.addon_versions

  cluster_name  = aws_eks_node_group.this.cluster_name
  addon_name    = each.key
  addon_version = each.value
}
