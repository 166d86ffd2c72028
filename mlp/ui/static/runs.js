import { followState } from "./rerun.js";

export const mount = (parent) => followState("runs", parent.querySelector(".lab-runs"));
