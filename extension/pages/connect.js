// The reader confirms a server here, where no web page can reach.

import { isOnThisComputer, loadSettings, saveSettings } from "../shared/settings.js";
import { element, takeParcel, tell } from "./page.js";

const automatic = element("automatic", "input");

/** @param {Connection} proposal */
async function offer({ server, token }) {
  const current = await loadSettings();
  const isLocal = isOnThisComputer(server);
  const isSame = server === current.server;
  element("server").textContent = server;
  element("where").textContent = say(isLocal ? "connect_local" : "connect_remote");
  element("unencrypted").hidden = isLocal || server.startsWith("https:");
  automatic.checked = isLocal || (isSame && current.isAutomatic);
  element("offer").hidden = false;

  element("confirm").addEventListener("click", async () => {
    await saveSettings({ server, token: token || (isSame ? current.token : ""), isAutomatic: automatic.checked });
    element("offer").hidden = true;
    tell(say("connected", server));
  });
  element("cancel").addEventListener("click", async () =>
    chrome.tabs.remove((await chrome.tabs.getCurrent())?.id ?? 0),
  );
}

const proposal = await takeParcel();
if (proposal) await offer(proposal);
else tell(say("expired"));
