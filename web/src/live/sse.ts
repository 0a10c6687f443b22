/** Reads server-sent events. EventSource would do, if it could send a header. */
export async function readFrames(
  body: ReadableStream<Uint8Array>,
  onFrame: (name: string, data: string) => void,
  onBytes: () => void,
): Promise<void> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let [rest, name, data] = ["", "", [] as string[]];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    onBytes();
    const lines = decoder.decode(chunk.value, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines.map((line) => line.replace(/\r$/, ""))) {
      if (line.startsWith("event:")) name = line.slice(6).trim();
      else if (line.startsWith("data:")) data.push(line.slice(5).trimStart());
      else if (line === "") {
        if (data.length) onFrame(name, data.join("\n"));
        [name, data] = ["", []];
      }
    }
  }
}
