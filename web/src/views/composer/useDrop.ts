import { useEffect, useState } from "preact/hooks";

/** Takes files that are dropped anywhere on the page, and says whether some hover over it. */
export function useDrop(onFiles: (files: File[]) => void, inputs: unknown[]): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(event.type === "dragover");
      if (event.type === "drop") onFiles([...event.dataTransfer.files]);
    }
    const listening = new AbortController();
    for (const name of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(name, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, inputs);
  return hovering;
}
