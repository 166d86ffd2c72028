import { followState } from "./rerun.js";

export function mount(parent) {
  // Someone who has been removed, or whose class has ended, is shown the way in again.
  async function onLost() {
    const answer = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (answer?.status === 403) location.assign("/join");
  }
  return followState("class", parent.querySelector(".lab-class"), onLost);
}
