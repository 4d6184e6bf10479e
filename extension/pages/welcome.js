// The welcome page, which is also the settings.

import { confirmConnection } from "../background/windows.js";
import { isOnThisComputer, loadSettings, parseConnection, saveSettings, switchSite } from "../shared/settings.js";
import { element, offerHistory, tell } from "./page.js";

const RECHECK_MS = 3000;
const address = element("address", "input");

async function showSettings() {
  const { server, isAutomatic, offSites } = await loadSettings();
  const { host } = new URL(server);
  element("consent-note").textContent = say(isOnThisComputer(server) ? "consent_local" : "consent_remote", host);
  element("consent-state").textContent = say(isAutomatic ? "automatic_on" : "automatic_off");
  element("consent").textContent = say(isAutomatic ? "withdraw" : "consent");
  element("consent").classList.toggle("plain", isAutomatic);
  element("consent").onclick = () => saveSettings({ isAutomatic: !isAutomatic });
  element("server").replaceChildren(makeLink(server, server));
  element("sites-section").hidden = !offSites.length;
  element("sites").replaceChildren(
    ...offSites.map((site) =>
      make(
        "li",
        {},
        site,
        makeButton({ class: "plain" }, () => switchSite(site, true), say("switch_on")),
      ),
    ),
  );
}

/** The reader may start the server while this page is open. */
async function followServer() {
  if (!document.hidden) {
    const model = await request("model");
    const news = model.categories
      ? say("server_ready", model.site, String(model.categories.length))
      : explain({ problem: "not_rubricator", ...model });
    if (element("status").textContent !== news) tell(news);
  }
  setTimeout(followServer, RECHECK_MS);
}

element("connect").addEventListener("submit", (event) => {
  event.preventDefault();
  const connection = parseConnection(address.value, element("token", "input").value);
  address.setCustomValidity(connection ? "" : say("bad_address"));
  address.reportValidity();
  confirmConnection(connection);
});
address.addEventListener("input", () => address.setCustomValidity(""));

chrome.commands.getAll().then((commands) => {
  const keys = commands.find(({ name }) => name === "classify")?.shortcut;
  element("ways").textContent = keys ? say("way_shortcut", keys) : say("way_menu");
});
chrome.storage.local.onChanged.addListener(showSettings);
showSettings();
followServer();
offerHistory();
