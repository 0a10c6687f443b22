import { Page } from "../../ui/Page";

export default function Welcome(_: { path: string[] }) {
  return <Page title="Welcome" />;
}
