import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";

import { render } from "preact";
import { App } from "./app/App";
import { applyAppearance } from "./app/theme";

applyAppearance();
render(<App />, document.getElementById("app") as HTMLElement);
