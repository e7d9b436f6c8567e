/** The directory in a state's id, which is `path` or `path:workspace`. */
export function directoryOf(id: string): string {
  return id.replace(/:[^:/]*$/, '');
}
