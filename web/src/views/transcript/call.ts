import type { model } from "../../api/types.gen";

/** A tool call as it is shown. */
export interface Call {
  name: string;
  /** Empty if the model did not write a JSON object. */
  args: Record<string, unknown>;
  /** The argument that says most about the call. */
  subject: string;
  sendsCard: boolean;
}

const telling = [
  "command",
  "pattern",
  "query",
  "words",
  "path",
  "glob",
  "url",
  "name",
  "page",
  "text",
  "objective",
  "action",
  "reason",
  "for",
  "until",
];

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const read = new WeakMap<model.Call, Call>();

/** Gives the same Call each time, and looks inside one that is made by name through "tools". */
export function readCall(call: model.Call): Call {
  const known = read.get(call);
  if (known) return known;
  let [name, given] = [call.name, parse(call.args)];
  if (name === "tools" && isObject(given) && typeof given.name === "string" && isObject(given.arguments)) {
    [name, given] = [given.name, given.arguments];
  }
  const args = isObject(given) ? given : {};
  const subject = telling.map((key) => args[key]).find((value) => typeof value === "string");
  const shown = {
    name,
    args,
    subject: subject ?? (isObject(given) ? "" : call.args),
    sendsCard: ["send_to_user", "plan", "propose_tasks", "findings", "delegate"].includes(name),
  };
  read.set(call, shown);
  return shown;
}
