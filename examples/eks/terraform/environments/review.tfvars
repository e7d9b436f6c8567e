cluster_name    = "review"
cluster_version = "1.33" # renovate:eks env=review

addon_versions = {
  coredns    = "v1.11.4-eksbuild.2" # renovate: addon=coredns env=review
  kube-proxy = "v1.33.0-eksbuild.2" # renovate: addon=kube-proxy env=review
}
