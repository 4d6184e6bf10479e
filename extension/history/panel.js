// The side panel: the history by category, with search and a chart of interests.

import { element, tell } from "../pages/page.js";
import { recommend } from "./advice.js";
import { byCategory, linkToPassage } from "./formats.js";
import { addEntries, loadEntries, removeEntries } from "./store.js";
import { offerTransfers } from "./transfer.js";

const CHARTED = 8;
const AT_A_TIME = 50;
const search = element("search", "input");
const dates = new Intl.DateTimeFormat(say("language"), { dateStyle: "medium" });
/** @type {Entry[]} */
let entries = [];

async function refresh() {
  entries = await loadEntries();
  element("empty").hidden = entries.length > 0;
  for (const part of document.querySelectorAll("[data-needs-entries]")) part.toggleAttribute("hidden", !entries.length);
  const bars = byCategory(entries)
    .slice(0, CHARTED)
    .map(([category, { length }]) =>
      makeBar(category ?? say("no_answer"), length / entries.length, `${Math.round((100 * length) / entries.length)}%`),
    );
  element("interests").replaceChildren(...bars);
  showMatches();
  recommend(entries, false);
}

function showMatches() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const matches = entries.filter(({ text, title, category, url }) => {
    const searched = words.length ? folded(`${text} ${title} ${category ?? ""} ${url}`) : "";
    return words.every((word) => searched.includes(word));
  });
  element("groups").replaceChildren(...byCategory(matches).map(makeGroup));
  element("no-match").textContent = entries.length && !matches.length ? say("no_match") : "";
}

/**
 * Vietnamese is often typed without its accents.
 * @param {string} text
 */
function folded(text) {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("đ", "d");
}

/** @param {[string | null, Entry[]]} group */
function makeGroup([category, members]) {
  const list = make("ul", {});
  const more = makeButton({ class: "plain" }, extend, say("show_more"));
  function extend() {
    list.append(...members.slice(list.childElementCount, list.childElementCount + AT_A_TIME).map(makeEntry));
    more.hidden = list.childElementCount === members.length;
  }
  extend();
  const summary = make(
    "summary",
    {},
    make("bdi", {}, category ?? say("no_answer")),
    " ",
    make("span", { class: "figure" }, String(members.length)),
  );
  return make("details", { open: "" }, summary, list, more);
}

/** @param {Entry} entry */
function makeEntry(entry) {
  const when = [dates.format(new Date(entry.time)), entry.kind === "share" && say("shared")]
    .filter(Boolean)
    .join(" · ");
  const label = `${say("delete")}: ${entry.text.slice(0, 40)}`;
  return make(
    "li",
    { class: "entry" },
    make("blockquote", { dir: "auto" }, entry.text),
    makeLink(linkToPassage(entry), entry.title || entry.url),
    make("span", { class: "faint" }, when),
    makeButton({ class: "plain", "aria-label": label }, () => remove([entry]), say("delete")),
  );
}

/** @param {Entry[]} doomed */
async function remove(doomed) {
  await removeEntries(doomed);
  const undo = makeButton({ class: "plain" }, () => addEntries(doomed).then(() => tell()), say("undo"));
  tell(say("deleted", String(doomed.length)), undo);
  undo.focus();
}

search.addEventListener("input", showMatches);
element("delete-all").addEventListener("click", () => confirm(say("delete_all_question")) && remove(entries));
chrome.storage.local.onChanged.addListener(refresh);
offerTransfers();
refresh();
