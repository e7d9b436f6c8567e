/** Kubernetes has only had major version 1, so a cluster version is its minor: 33 for 1.33. */
export type Minor = number;

/** Reads `1.33`, or `1-33` as eks-distro's tags spell it. */
export function parseMinor(text: string): Minor | undefined {
  const digits = /^1[.-]([1-9]\d)$/.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function dotted(minor: Minor): string {
  return `1.${minor}`;
}

export function lowest(clusters: readonly { minor: Minor }[]): Minor {
  return clusters.reduce((least, { minor }) => Math.min(least, minor), Infinity);
}

export function isAddonBuild(text: string): boolean {
  return /^v?\d+\.\d+\.\d+-eksbuild\.\w+$/.test(text);
}

export function compareBuilds(one: string, other: string): number {
  return one.localeCompare(other, 'en', { numeric: true });
}
