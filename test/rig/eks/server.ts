import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onCleanUp } from '../temp.ts';
import { ADDONS } from './catalog.ts';

/** A loopback server that lives until clean-up. */
export async function serve(listener: RequestListener): Promise<{ url: string; server: Server }> {
  const server = createServer(listener).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  onCleanUp(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server };
}

/** The catalog's document for a path that ends in `NAME/addon.json`. */
export function addonAt(path: string): object | undefined {
  return ADDONS.find(({ addonName }) => path.endsWith(`/${addonName}/addon.json`));
}

/** Serves the catalog, and returns its URL template. */
export async function serveCatalog(): Promise<string> {
  const { url } = await serve((request, response) => {
    const addon = addonAt(request.url ?? '');
    response.writeHead(addon ? 200 : 404).end(JSON.stringify(addon));
  });
  return `${url}/data/{addon}/addon.json`;
}
