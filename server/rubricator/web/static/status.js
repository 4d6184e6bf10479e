// Follows the server's health: progress while it learns, and trouble if there is any.

import { ApiError, call } from "./api.js";
import { find, write } from "./dom.js";
import { count, explain, say } from "./words.js";

const BUSY_POLL_MS = 700;
const IDLE_POLL_MS = 3000;

/** @param {() => Promise<void>} onNewModel called again later if it fails */
export async function followStatus(onNewModel) {
  let known = null;
  for (;;) {
    let isBusy = false;
    try {
      const health = await readHealth();
      isBusy = show(health);
      if (health.model && health.model !== known) await onNewModel();
      known = health.model;
    } catch (error) {
      find("training").hidden = true;
      write("trouble", explain(error));
    }
    await new Promise((resolve) => setTimeout(resolve, isBusy ? BUSY_POLL_MS : IDLE_POLL_MS));
  }
}

/** @returns {Promise<import("./api.js").Health>} */
function readHealth() {
  return call("health").catch((error) => {
    if (error instanceof ApiError && error.code === "training") return error.body;
    throw error;
  });
}

/** @param {import("./api.js").Health} health */
function show({ status, model, progress }) {
  write("trouble", status === "degraded" ? say("degraded") : "");
  const isCrawling = progress?.stage === "Crawling";
  // Retraining after a correction shows nothing, since the notice would move the page under the reader's hand.
  const isBusy = !model || isCrawling;
  find("training").hidden = !isBusy;
  if (progress?.total) find("progress", "progress").value = progress.done / progress.total;
  else find("progress").removeAttribute("value");
  const outlook = say(model ? "meanwhile" : "first_model");
  write("stage", isCrawling ? `${say("crawling", { done: count(progress.done) })} ${outlook}` : say("training"));
  return isBusy;
}
