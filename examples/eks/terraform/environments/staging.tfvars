cluster_name    = "staging"
cluster_version = "1.33" # renovate:eks env=staging

addon_versions = {
  coredns    = "v1.11.4-eksbuild.2" # renovate: addon=coredns env=staging
  kube-proxy = "v1.33.0-eksbuild.2" # renovate: addon=kube-proxy env=staging
}
