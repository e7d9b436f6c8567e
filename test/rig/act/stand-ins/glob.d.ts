// The installed types are those of Node 20, which the product must run on. The rig runs on Node 24.
declare module 'fs' {
  function globSync(pattern: string | string[], options?: { cwd?: string }): string[];
}
