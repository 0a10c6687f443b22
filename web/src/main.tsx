import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";

import { render } from "preact";
import { App } from "./app/App";
import { Gate } from "./app/Gate";
import { applyAppearance } from "./app/theme";

applyAppearance();
render(
  <Gate>
    <App />
  </Gate>,
  document.getElementById("app") as HTMLElement,
);

// Plain HTTP has no service workers, and the page works without one.
if (import.meta.env.PROD) navigator.serviceWorker?.register("/sw.js").catch(() => {});
