/** A small add-on catalog for examples/eks. Each build has the clusters that it supports, and `*` where it is the default. */
const BUILDS: Record<string, Record<string, string>> = {
  coredns: {
    'v1.11.4-eksbuild.2': '1.33* 1.34',
    'v1.12.1-eksbuild.9': '1.34* 1.35*',
    'v1.12.1-eksbuild.10': '1.34 1.35',
    'v1.13.0-eksbuild.1': '1.35 1.36*',
  },
  'kube-proxy': {
    'v1.33.0-eksbuild.2': '1.33* 1.34 1.35',
    'v1.34.0-eksbuild.4': '1.34* 1.35 1.36',
    'v1.35.0-eksbuild.1': '1.35* 1.36',
    'v1.36.0-eksbuild.1': '1.36*',
  },
};

/** As in the output of `aws eks describe-addon-versions`. */
export const ADDONS = Object.entries(BUILDS).map(([addonName, builds]) => ({
  addonName,
  addonVersions: Object.entries(builds).map(([addonVersion, clusters]) => ({
    addonVersion,
    compatibilities: clusters
      .split(' ')
      .map((cluster) => ({ clusterVersion: cluster.replace('*', ''), defaultVersion: cluster.endsWith('*') })),
  })),
}));

export function supports(addon: string, build: string, cluster: string): boolean {
  return BUILDS[addon]?.[build]?.includes(cluster) ?? false;
}
