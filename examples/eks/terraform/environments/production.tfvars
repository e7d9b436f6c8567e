cluster_name    = "production"
cluster_version = "1.33" # renovate:eks env=production

addon_versions = {
  coredns    = "v1.11.4-eksbuild.2" # renovate: addon=coredns env=production
  kube-proxy = "v1.33.0-eksbuild.2" # renovate: addon=kube-proxy env=production
}
