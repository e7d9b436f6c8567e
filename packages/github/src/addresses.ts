import type { Environment } from '#core/process';

const PUBLIC_API = 'https://api.github.com';

export interface Addresses {
  rest: string;
  /** What comes before `/graphql`. */
  graphql: string;
  web: string;
}

/** A runner names all three. Anywhere else, GITHUB_API_URL is enough. */
export function addressesIn(env: Environment): Addresses {
  const read = (name: string): string | undefined => (env[name] ? env[name].replace(/\/+$/, '') : undefined);
  const rest = read('GITHUB_API_URL') ?? PUBLIC_API;
  const graphql = read('GITHUB_GRAPHQL_URL')?.replace(/\/graphql$/, '');
  const host = rest.endsWith('/api/v3') ? rest.replace(/\/api\/v3$/, '') : rest.replace('//api.', '//');
  return {
    rest,
    // A variable left at its default must not take another server's token to github.com.
    graphql: graphql && graphql !== PUBLIC_API ? graphql : rest.replace(/\/api\/v3$/, '/api'),
    web: read('GITHUB_SERVER_URL') ?? host,
  };
}
