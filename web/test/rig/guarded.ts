import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export const accessToken = "a-made-up-access-token";

const results: Record<string, object> = {
  initialize: {
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "guarded", version: "1" },
  },
  "tools/list": { tools: [{ name: "find_issue", description: "Finds an issue.", inputSchema: { type: "object" } }] },
};

/** Starts an MCP server on loopback that is its own authorization server, and agrees to any sign-in. */
export async function startGuarded() {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", "http://127.0.0.1");
    const body = await text(request);
    const answer = (status: number, json?: object) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(json));
    if (pathname === "/register") return answer(201, { client_id: "c" });
    if (pathname === "/token") return answer(200, { access_token: accessToken, token_type: "Bearer" });
    if (pathname === "/authorize")
      return response
        .writeHead(302, { Location: `${query.get("redirect_uri")}?code=1&state=${query.get("state")}` })
        .end();
    if (pathname !== "/mcp") return answer(404);
    if (request.headers.authorization !== `Bearer ${accessToken}`) return answer(401);
    if (request.method !== "POST") return answer(405);
    const { id, method } = JSON.parse(body);
    if (id === undefined) return answer(202);
    const result = results[method];
    return answer(200, {
      jsonrpc: "2.0",
      id,
      ...(result ? { result } : { error: { code: -32601, message: "no such method" } }),
    });
  }).listen(0, "127.0.0.1");
  await once(server.unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}
