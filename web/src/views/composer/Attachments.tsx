import { useMemo } from "preact/hooks";
import type { api } from "../../api/types.gen";
import { bytes } from "../../i18n/format";
import { IconButton } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { isPicture, Picture } from "../../ui/Picture";
import type { Draft } from "./draft";
import { t } from "./messages";

// The server has the last word. These only spare reading a file that it could never take.
const mostFiles = 10;
const mostBytes = 36e6;

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Adds picked, pasted or dropped files to a draft, or says why one cannot be added. */
export async function attach(draft: Draft, files: File[]): Promise<void> {
  draft.problem.value = "";
  for (const file of files) {
    const { name, size } = file;
    const held = draft.files.value.reduce((sum, { data }) => sum + data.length * 0.75, 0);
    if (draft.files.value.length >= mostFiles) draft.problem.value = t("tooMany", { n: mostFiles });
    else if (held + size > mostBytes) draft.problem.value = t("tooLarge", { name, size: bytes(mostBytes) });
    else {
      await base64(file).then(
        (data) => (draft.files.value = [...draft.files.value, { name, data }]),
        () => (draft.problem.value = t("unreadable", { name })),
      );
    }
  }
}

export function Attachments({ draft }: { draft: Draft }) {
  const files = draft.files.value;
  if (!files.length) return null;
  return (
    <ul class="attachments bare row wrap">
      {files.map((file, index) => (
        <li key={index} class="attachment row">
          <Thumbnail file={file} />
          <span class="clip">{file.name}</span>
          <IconButton
            icon="close"
            label={t("remove", { name: file.name })}
            onClick={() => (draft.files.value = files.toSpliced(index, 1))}
          />
        </li>
      ))}
    </ul>
  );
}

function Thumbnail({ file }: { file: api.File }) {
  const load = useMemo(() => async () => new Blob([Uint8Array.from(atob(file.data), (c) => c.charCodeAt(0))]), [file]);
  return isPicture(file.name) ? <Picture source={file} load={load} alt="" /> : <Icon name="file" />;
}
