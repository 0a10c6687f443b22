import { Toasts } from "../ui/toast";
import { lazy } from "./lazy";
import { route } from "./router";

// Each is the default export of its folder, and gets the parts of the address after its own name.
const Welcome = lazy(() => import("../views/welcome"));
const Usage = lazy(() => import("../views/usage"));
const Settings = lazy(() => import("../views/settings"));

export function App() {
  const [view, ...path] = route.value;
  return (
    <main class="page">
      {view === "welcome" && <Welcome path={path} />}
      {view === "usage" && <Usage path={path} />}
      {view === "settings" && <Settings path={path} />}
      <Toasts />
    </main>
  );
}
