import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { scriptedModel } from "./programs";

export type Reply = ({ say: string } | { call: string; args: object } | { hang: true } | { evict: true })[];

export const say = (words: string): Reply => [{ say: words }];
export const call = (name: string, args: object): Reply => [{ call: name, args }];
export const shell = (command: string) => call("shell", { command });
export const card = (args: object) => call("send_to_user", args);
export const claim = (summary: string) => call("goal", { action: "complete", summary });
export const hang: Reply = [{ hang: true }];
export const evict: Reply = [{ evict: true }];

/** A reply that is not given until the test says what it is. */
export function held() {
  let release = (_: Reply) => {};
  const reply = new Promise<Reply>((resolve) => {
    release = resolve;
  });
  return { reply, release };
}

/** Runs the scripted model, which gives the replies that have been added, in order. */
export async function startModel() {
  const replies: (Reply | Promise<Reply>)[] = [];
  /** What was new in each request. */
  const told: string[] = [];
  const script = createServer(async (request, response) => {
    told.push(await text(request));
    response.end(JSON.stringify((await replies.shift()) ?? "the replies ran out"));
  }).listen(0, "127.0.0.1");
  await once(script, "listening");

  const child = spawn(scriptedModel, [`http://127.0.0.1:${(script.address() as AddressInfo).port}`], { env: {} });
  const problems = text(child.stderr);
  const [url] = await once(createInterface(child.stdout), "line");

  return {
    url: url as string,
    told,
    add: (...more: typeof replies) => replies.push(...more),
    /** Gives the mistakes that the model saw, or "". */
    async stop(): Promise<string> {
      child.stdin.end();
      const seen = await problems;
      script.closeAllConnections();
      script.close();
      return seen;
    },
  };
}
