import "./welcome.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { isOwner, me } from "../../app/me";
import { go } from "../../app/router";
import { learnFrom } from "../../live/sessions";
import { Await } from "../../ui/Await";
import { useAction, useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Notice } from "../../ui/marks";
import { Page } from "../../ui/Page";
import { remember } from "../../ui/stored";
import { FolderPicker } from "../home/FolderPicker";
import { loadModels } from "../settings/data";
import { ModelForm } from "../settings/ModelForm";
import { t } from "./messages";
import { Workers } from "./Workers";

export default function Welcome(_: { path: string[] }) {
  return (
    <Page title={t("title")}>
      <div class="welcome stack">
        <header>
          <h2>{t("heading")}</h2>
          <p class="muted">{t("pitch")}</p>
        </header>
        {isOwner() ? <Steps /> : <Notice tone="plain">{t("ownerOnly")}</Notice>}
      </div>
    </Page>
  );
}

function Steps() {
  const loaded = useLoad(loadModels, []);
  const [changing, setChanging] = useState(false);
  const ready = Boolean(me.value?.ready) && !changing;
  function saved() {
    setChanging(false);
    loaded.reload();
  }
  const chosen = ready && (
    <>
      <code class="muted grow clip">{me.value?.defaults.model}</code>
      <Button kind="quiet" onClick={() => setChanging(true)}>
        {t("change")}
      </Button>
    </>
  );
  return (
    <>
      <ol class="steps bare">
        <Step number={1} title={t("chooseModel")} done={chosen}>
          {!ready && (
            <>
              <Workers onSaved={saved} />
              <Await loaded={loaded}>{(models) => <ModelForm models={models} onSaved={saved} />}</Await>
            </>
          )}
        </Step>
        <Step number={2} title={t("chooseFolder")}>
          {ready && <Folder />}
        </Step>
      </ol>
      <Demo />
    </>
  );
}

/** Is open if it has children. One that is done shows its result beside its title. */
function Step(props: { number: number; title: string; done?: ComponentChildren; children: ComponentChildren }) {
  return (
    <li class="step stack" aria-current={props.children ? "step" : undefined}>
      <div class="row">
        <span class="step-mark" data-tone={props.done ? "good" : props.children ? "accent" : "plain"}>
          {props.done ? <Icon name="check" size={13} label={t("done")} /> : props.number}
        </span>
        <h3>{props.title}</h3>
        {props.done}
      </div>
      {props.children}
    </li>
  );
}

/** Leads to the composer of a new session, which begins with its first message. */
function Folder() {
  const [folder, setFolder] = useState(me.value?.defaults.dir ?? "");
  const [picking, setPicking] = useState(false);
  function start() {
    remember("folder", folder);
    go("/");
  }
  return (
    <>
      <div class="chosen-folder row">
        <Icon name="folder" />
        <code class="grow verbatim">{folder}</code>
        <Button onClick={() => setPicking(true)}>{t("browse")}</Button>
      </div>
      <div class="row wrap">
        <Button kind="primary" onClick={start}>
          {t("start")}
        </Button>
        <span class="muted small">{t("folderHint")}</span>
      </div>
      {picking && <FolderPicker initial={folder} onPick={setFolder} onClose={() => setPicking(false)} />}
    </>
  );
}

function Demo() {
  const { busy, error, run } = useAction();
  const start = async () => go(`/s/${(await learnFrom(http.post("/demo", {} satisfies api.NewDemo))).id}`);
  return (
    <section class="demo stack">
      <div class="row wrap">
        <div class="grow">
          <h3>{t("demoTitle")}</h3>
          <p class="muted small">{t(me.value?.ready ? "demoWithModel" : "demoScripted")}</p>
        </div>
        <Button icon={busy ? "spinner" : "play"} disabled={busy} onClick={() => run(start)}>
          {t("demo")}
        </Button>
      </div>
      <Notice>{error}</Notice>
    </section>
  );
}
