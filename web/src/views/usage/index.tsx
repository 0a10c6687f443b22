import { Page } from "../../ui/Page";

export default function Usage(_: { path: string[] }) {
  return <Page title="Usage" />;
}
