// Offers this server to the extension. A page can only propose: the reader confirms on the extension's own page.

import { find, write } from "./dom.js";
import { token } from "./token.js";
import { say } from "./words.js";

export function offerConnection() {
  addEventListener("message", ({ source, data }) => {
    if (source !== window || data?.rubricator !== "present") return;
    write("extension-state", say(data.connected ? "extension_connected" : "extension_present"));
    find("install").hidden = true;
    // A connected extension may still lack the token that this page has.
    find("connect").hidden = data.connected && !token;
    find("connect").classList.toggle("plain", data.connected);
  });
  find("connect").addEventListener("click", () => postMessage({ rubricator: "propose", token }, location.origin));

  const ping = () => postMessage({ rubricator: "ping" }, location.origin);
  addEventListener("load", ping);
  addEventListener("focus", ping); // back from confirming
  document.addEventListener("visibilitychange", ping);
  ping();
}
