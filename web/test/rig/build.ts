// Builds the programs that the page is tested against. The page in them is the committed web/dist.
import { execFileSync } from "node:child_process";
import { built } from "./programs";

const packages = ["./web/test/model", ...(process.env.DOGGED_BIN ? [] : ["./cmd/dogged"])];
execFileSync("go", ["build", "-o", `${built}/`, ...packages], { cwd: "..", stdio: "inherit" });
