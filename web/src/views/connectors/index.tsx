import "../settings/settings.css";
import "./connectors.css";
import { useState } from "preact/hooks";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { t as app } from "../../app/messages";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/marks";
import { Page } from "../../ui/Page";
import { toastError } from "../../ui/toast";
import { ChosenFolder, chosenFolder } from "../home/ChosenFolder";
import { Group, Rows } from "../settings/parts";
import { t } from "./messages";
import { NewConnector } from "./NewConnector";
import { Row } from "./Row";
import { Trust, trustPath } from "./Trust";

export default function Connectors() {
  const dir = chosenFolder();
  return (
    <Page title={app("connectors")} actions={<ChosenFolder />}>
      <Lists key={dir} dir={dir} />
    </Page>
  );
}

function Lists({ dir }: { dir: string }) {
  const loaded = useLoad(() => http.get<api.Connectors>("/connectors", { dir }), []);
  const trust = useLoad(() => http.get<api.Trust>(trustPath(dir)), [loaded.data]);
  const [dialog, open] = useState<"add" | "trust">();
  const { reload } = loaded;
  const close = () => open(undefined);

  const add = (
    <Button icon="plus" onClick={() => open("add")}>
      {t("add")}
    </Button>
  );
  const revoke = <Button onClick={() => http.delete(trustPath(dir)).then(reload, toastError)}>{t("revoke")}</Button>;
  const review = (
    <Button kind="primary" icon="shield" onClick={() => open("trust")}>
      {t("review")}
    </Button>
  );
  const row = (shown: api.Connector) => (
    <Row key={`${shown.file} ${shown.name}`} dir={dir} shown={shown} onChanged={reload} />
  );
  return (
    <Await loaded={loaded}>
      {({ connectors, problem }) => (
        <>
          <Notice>{problem ?? trust.error}</Notice>
          <Group title={t("own")} about={t("ownAbout")} action={add}>
            <Rows empty={t("noOwn")}>{connectors.filter(({ own }) => own).map(row)}</Rows>
          </Group>
          <Group
            title={t("project")}
            about={t("projectAbout")}
            action={trust.data?.files[0] && (trust.data.trusted ? revoke : review)}
          >
            <Rows empty={t("noProject")}>{connectors.filter(({ own }) => !own).map(row)}</Rows>
          </Group>
          {dialog === "add" && <NewConnector onAdded={reload} onClose={close} />}
          {dialog === "trust" && <Trust dir={dir} onTrusted={reload} onClose={close} />}
        </>
      )}
    </Await>
  );
}
