import { useState } from "preact/hooks";
import { t } from "../i18n/common";
import { IconButton } from "./Button";
import { toastError } from "./toast";

async function copy(text: string) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Plain HTTP has only the old way.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
}

export function Copy({ text }: { text: string }) {
  const [done, setDone] = useState(false);
  function confirm() {
    setDone(true);
    setTimeout(() => setDone(false), 1500);
  }
  return (
    <IconButton
      class="copy"
      icon={done ? "check" : "copy"}
      label={t(done ? "copied" : "copy")}
      onClick={() => copy(text).then(confirm, toastError)}
    />
  );
}
