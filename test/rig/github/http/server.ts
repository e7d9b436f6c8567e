import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Gateway } from './gateway.ts';

export interface Server {
  url: string;
  close(): Promise<void>;
}

export async function serve(gateway: Gateway): Promise<Server> {
  const server = createServer(async (request, response) => {
    try {
      const { status, headers, body } = await gateway.handle({
        method: request.method!,
        url: new URL(request.url!, `http://${request.headers.host}`),
        headers: new Headers(request.headers as Record<string, string>),
        text: await text(request),
      });
      response.writeHead(status, headers).end(body);
    } catch {
      response.destroy();
    }
  });
  // An idle connection that closes as it is reused would be a fault that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
