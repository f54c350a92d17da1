import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export type Handler = (request: IncomingMessage, body: Buffer, response: ServerResponse) => void;

/** Serves on a free loopback port while `use` runs. What the handler throws, `use`'s caller gets. */
export async function serving<T>(handle: Handler, use: (url: string) => Promise<T>): Promise<T> {
  const faults: unknown[] = [];
  const server = createServer(async (request, response) => {
    try {
      handle(request, await buffer(request), response);
    } catch (fault) {
      faults.push(fault);
      // The client retries a 5xx for minutes, and gives up on a 400.
      response.writeHead(400).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const result = await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    if (faults.length) throw faults[0];
    return result;
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

export function sendJson(response: ServerResponse, value: unknown) {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
}
