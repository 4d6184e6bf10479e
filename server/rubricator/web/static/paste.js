// The box to paste into, which a share from the phone fills too. A link is fetched only on a click.

import { ask } from "./answer.js";
import { find, write } from "./dom.js";
import { say } from "./words.js";

// A link ends before the punctuation of the sentence around it.
const LINK = /https?:\/\/[^\s<>"“”]*[^\s<>"“”.,;:!?)'’]/gi;

const box = find("text", "textarea");

export function offerBox() {
  box.addEventListener("input", offerLink);
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) find("ask", "form").requestSubmit();
  });
  find("ask").addEventListener("submit", (event) => {
    event.preventDefault();
    const { text, url } = contents();
    ask(text || !url ? { text } : { url });
  });
  find("fetch-link").addEventListener("click", () => ask({ url: contents().url }));
}

export function receiveShare() {
  /** @type {{title?: string, text?: string, url?: string}} */
  const { title = "", text = "", url = "" } = JSON.parse(find("shared").textContent);
  if (!(title || text || url)) return;
  history.replaceState(null, "", "./"); // so that reloading does not post again
  box.value = [text.replace(LINK, "").trim() ? "" : title, text, text.includes(url) ? "" : url].filter(Boolean).join("\n");
  offerLink();
  if (contents().text) ask({ text: contents().text });
}

function contents() {
  const url = box.value.match(LINK)?.find((link) => URL.canParse(link)) ?? "";
  return { text: box.value.replace(LINK, "").trim(), url };
}

function offerLink() {
  const { url } = contents();
  write("fetch-link", url && say("fetch_link", { host: new URL(url).host }));
}
