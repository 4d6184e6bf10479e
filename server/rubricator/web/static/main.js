import { askAgainIfFailed } from "./answer.js";
import { offerConnection } from "./connect.js";
import { offerCorrections } from "./corrections.js";
import { find, write } from "./dom.js";
import { chooseArticle, followSelection } from "./highlight.js";
import { showModel } from "./model.js";
import { offerBox, receiveShare } from "./paste.js";
import { followStatus } from "./status.js";
import { loadToken, setToken } from "./token.js";
import { explain, say } from "./words.js";

async function refresh() {
  if (!(await showModel())) return;
  await chooseArticle();
  await askAgainIfFailed();
}

async function tryToken() {
  try {
    await refresh();
    write("token-remark", find("locked").hidden ? "" : say("token_refused"));
  } catch (error) {
    write("token-remark", explain(error));
  }
}

find("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(find("token", "input").value);
  tryToken();
});
addEventListener("hashchange", () => {
  loadToken();
  tryToken();
});

loadToken();
find("details", "details").open = matchMedia("(width >= 52rem)").matches;
offerBox();
offerCorrections();
offerConnection();
followSelection();
receiveShare();
followStatus(refresh);
