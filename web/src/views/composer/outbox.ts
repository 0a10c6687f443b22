import { signal } from "@preact/signals";
import { hasCode, messageOf } from "../../api/client";
import { sessionApi } from "../../api/session";
import type { api } from "../../api/types.gen";
import { go } from "../../app/router";
import { newId } from "../../ui/id";
import { shelf } from "../../ui/shelf";
import { draftOf } from "./draft";

export interface Letter {
  message: api.Message;
  state: "sending" | "stuck" | "sent";
}

/** Sends a session's messages in order, through outages and reloads. Each keeps its id, so none arrives twice. */
export class Outbox {
  readonly letters = signal<Letter[]>([]);
  private busy = false;

  constructor(private readonly session: string) {
    shelf.all<api.Message>(this.key("")).then((kept) => this.add(kept));
  }

  send(words: Omit<api.Message, "id">): void {
    // Ids sort by time, and so the shelf keeps the order.
    const message = { ...words, id: `${Date.now().toString(36)}-${newId()}` };
    shelf.put(this.key(message.id), message);
    this.add([message]);
  }

  /** Stops trying, and gives the words back. */
  takeBack(message: api.Message): void {
    this.remove(message);
    draftOf(this.session).restore(message);
  }

  private add(messages: api.Message[]): void {
    const unknown = messages.filter(({ id }) => !this.letters.value.some(({ message }) => message.id === id));
    this.letters.value = [...this.letters.value, ...unknown.map((message) => ({ message, state: "sending" as const }))];
    if (!this.busy) this.drain();
  }

  private async drain(): Promise<void> {
    this.busy = true;
    const next = () => this.letters.value.find(({ state }) => state !== "sent")?.message;
    for (let message = next(); message; message = next()) await this.attempt(message);
    this.busy = false;
  }

  private async attempt(message: api.Message): Promise<void> {
    try {
      const receipt = await sessionApi(this.session).send(message);
      shelf.remove(this.key(message.id));
      this.mark(message, "sent");
      setTimeout(() => this.remove(message), 2000); // by when the log shows it
      if (receipt.compose) draftOf(this.session).restore({ text: receipt.compose });
      if (receipt.session) go(`/s/${receipt.session}`);
    } catch (error) {
      if (hasCode(error, "unreachable") || hasCode(error, "too_many")) {
        this.mark(message, "stuck");
        return new Promise((resolve) => setTimeout(resolve, 1000));
      }
      this.takeBack(message);
      draftOf(this.session).problem.value = messageOf(error);
    }
  }

  private mark(message: api.Message, state: Letter["state"]): void {
    this.letters.value = this.letters.value.map((letter) => (letter.message === message ? { message, state } : letter));
  }

  private remove(message: api.Message): void {
    shelf.remove(this.key(message.id));
    this.letters.value = this.letters.value.filter((letter) => letter.message !== message);
  }

  private key(id: string): string {
    return `outbox/${this.session}/${id}`;
  }
}

const outboxes = new Map<string, Outbox>();

export function outboxOf(session: string): Outbox {
  const outbox = outboxes.get(session) ?? new Outbox(session);
  outboxes.set(session, outbox);
  return outbox;
}

/** Sends what an earlier page left unsent, in whichever session. */
export async function drainOutboxes(): Promise<void> {
  for (const key of await shelf.keys("outbox/")) outboxOf(key.split("/")[1] ?? "");
}
