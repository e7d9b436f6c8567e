/** The directory in a state's id, which is `path` or `path:workspace`. */
export function directoryOf(id: string): string {
  return id.replace(/:[^:/]*$/, '');
}

export function workspaceOf(id: string): string {
  return id.slice(directoryOf(id).length + 1) || 'default';
}

/** `path` and `path:default` are one state, so compare ids in this form. */
export function canonicalId(id: string): string {
  return id.replace(/:default$/, '');
}
