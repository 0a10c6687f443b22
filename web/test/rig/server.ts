import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { api } from "../../src/api/types.gen";
import { dogged } from "./programs";

/** A name for loopback that the browser trusts no more than a phone does plain HTTP. */
export const lanName = "dogged.test";

/** The real server, with a scratch home and nothing of the environment but PATH. */
export class Server {
  readonly token = randomUUID();
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "dogged-")));
  url = "";
  /** Changes the environment of its next start. An empty variable is not set. */
  env: Record<string, string> = {};
  private child?: ChildProcess;

  constructor(private readonly modelUrl: string) {}

  get lanUrl(): string {
    return this.url.replace("127.0.0.1", lanName);
  }

  /** A folder of programs that keep any real coding agent on the PATH from being run. They reply as Claude Code does. */
  private standIns(): string {
    const folder = this.folder("bin");
    const call = { type: "tool_use", id: "1", name: "Bash", input: { command: "ls docs" } };
    const stream = [
      { type: "assistant", message: { content: [call] } },
      { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "1", content: "none" }] } },
      { type: "assistant", message: { content: [{ type: "text", text: "The stand-in is here." }] } },
      { type: "result", subtype: "success" },
    ];
    const script = ["#!/bin/sh", ...stream.map((e) => `echo '${JSON.stringify(e)}'`)].join("\n");
    for (const name of ["claude", "codex", "opencode", "gemini"])
      writeFileSync(join(folder, name), script, { mode: 0o755 });
    return folder;
  }

  /** Starts it, or starts it again at the same address. */
  async start(): Promise<void> {
    const env = {
      PATH: `${this.standIns()}:${process.env.PATH}`,
      HOME: this.folder("home"),
      DOGGED_HOME: join(this.root, "data"),
      DOGGED_TOKEN: this.token,
      DOGGED_COMPUTER: "host",
      DOGGED_REVIEW: "off",
      DOGGED_MODEL: "compatible/scripted",
      DOGGED_BASE_URL: this.modelUrl,
      DOGGED_PRICE: "2,10",
      DOGGED_CONTEXT_WINDOW: "2000000",
      ...this.env,
    };
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = spawn(dogged, ["serve", "--listen", listen, "--allowed-hosts", lanName], {
      env,
      cwd: this.folder("project"),
    });
    this.child = child;
    this.url = await new Promise((resolve, reject) => {
      let printed = "";
      const read = (data: Buffer) => {
        printed += data;
        const address = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(printed)?.[1];
        if (address) resolve(address);
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.on("error", reject).on("exit", () => reject(new Error(`the server ended: ${printed}`)));
    });
  }

  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    if (this.child?.kill(signal)) await once(this.child, "exit");
    this.child = undefined;
  }

  async stop(): Promise<void> {
    await this.kill("SIGTERM");
    rmSync(this.root, { recursive: true, force: true });
  }

  folder(name: string, files: Record<string, string> = {}): string {
    const dir = join(this.root, name);
    mkdirSync(dir, { recursive: true });
    for (const [file, content] of Object.entries(files)) writeFileSync(join(dir, file), content);
    return dir;
  }

  /** Asks the API as the owner. */
  async ask<T>(path: string, body?: object, method = body ? "POST" : "GET"): Promise<T> {
    const headers = { Authorization: `Bearer ${this.token}`, Connection: "close" };
    const response = await fetch(`${this.url}/v1${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.status === 204 ? (undefined as T) : response.json();
  }

  create(title: string, more: api.NewSession = {}): Promise<api.Session> {
    return this.ask("/sessions", { title, dir: this.folder(title.replace(/\W+/g, "-").toLowerCase()), ...more });
  }

  send(session: string, text: string, more: Partial<api.Message> = {}): Promise<api.Receipt> {
    return this.ask(`/sessions/${session}/messages`, { id: randomUUID(), text, ...more });
  }

  /** Waits until a session's status is the one given. */
  async reaches(session: string, status: api.Status): Promise<void> {
    await until(
      async () => (await this.ask<api.Session>(`/sessions/${session}`)).status === status,
      `status ${status}`,
    );
  }
}

export async function until(holds: () => unknown, what: string): Promise<void> {
  for (const deadline = Date.now() + 60_000; !(await holds()); ) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}
