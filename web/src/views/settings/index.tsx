import { Page } from "../../ui/Page";

export default function Settings(_: { path: string[] }) {
  return <Page title="Settings" />;
}
