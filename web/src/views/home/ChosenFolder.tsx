import "./home.css";
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { me } from "../../app/me";
import { Button } from "../../ui/Button";
import { recall } from "../../ui/stored";
import { folderName } from "../sidebar/status";
import { FolderPicker } from "./FolderPicker";
import { t } from "./messages";

const picked = signal<string>();

/** The folder whose skills and connectors are shown. At first it is that of the last new session. */
export const chosenFolder = () => picked.value ?? recall("folder") ?? me.value?.defaults.dir ?? "";

export function ChosenFolder() {
  const [picking, setPicking] = useState(false);
  const dir = chosenFolder();
  return (
    <>
      <Button icon="folder" class="chosen-folder" title={dir} onClick={() => setPicking(true)}>
        <span class="unseen">{t("chooseFolder")}</span>
        <span class="clip">{folderName(dir)}</span>
      </Button>
      {picking && (
        <FolderPicker initial={dir} local onPick={(path) => (picked.value = path)} onClose={() => setPicking(false)} />
      )}
    </>
  );
}
