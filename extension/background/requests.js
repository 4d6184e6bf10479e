// What the bubble and the extension's pages may ask of the background. No reply holds the token.

import { addEntries, findEntry, putEntry, removeEntries } from "../history/store.js";
import { loadSettings, parseConnection } from "../shared/settings.js";
import { classify } from "./classify.js";
import { call, Failure } from "./server.js";
import { answerInWindow, confirmConnection } from "./windows.js";

const READ_NEXT = 3;

/** @type {Record<string, (message: any, sender: chrome.runtime.MessageSender) => Promise<unknown>>} */
export const REQUESTS = {
  classify,

  style: async () => (await fetch(chrome.runtime.getURL("shared/card.css"))).text(),

  model: () => call("model"),

  recommend: ({ body }) => call("recommend", body),

  /** Articles to read next, and for the server's owner the categories to correct to. */
  async advise({ text, seen }) {
    const [{ articles }, model] = await Promise.all([
      call("recommend", { events: [{ text }], seen: [seen.split("#")[0]], limit: READ_NEXT }),
      call("model"),
    ]);
    return {
      articles: articles.filter((/** @type {Article} */ { title, url }) => title || /^https?:/.test(url)),
      categories: model.owner ? model.categories.map((/** @type {{name: string}} */ { name }) => name) : [],
    };
  },

  async correct({ entry }, sender) {
    await call("corrections", { text: entry.text, category: entry.category });
    const kept = await findEntry(located(entry, sender));
    if (kept) await putEntry({ ...kept, category: entry.category });
    return {};
  },

  isKept: async ({ entry }, sender) => ({ isKept: Boolean(await findEntry(located(entry, sender))) }),

  async keep({ entry }, sender) {
    if (sender.tab?.incognito) throw new Failure("private");
    await addEntries([{ ...located(entry, sender), time: new Date().toISOString() }]);
    return { isKept: true };
  },

  async forget({ entry }, sender) {
    await removeEntries([located(entry, sender)]);
    return { isKept: false };
  },

  /** A frame hands over to its page, and a page to a window, which opens only if the reader asked. */
  async presentElsewhere({ subject, isAsked }, { tab, frameId }) {
    if (tab?.id && frameId)
      await chrome.tabs.sendMessage(tab.id, { type: "present", subject, isAsked }, { frameId: 0 });
    else if (isAsked) await answerInWindow(subject);
  },

  // The browser, not the page, says which server is asking.
  isConnected: async (_, { url }) => ({ isConnected: new URL(".", url).href === (await loadSettings()).server }),
  propose: ({ token }, { url }) => confirmConnection(parseConnection(new URL(".", url).href, token)),

  openSettings: () => chrome.runtime.openOptionsPage(),
};

/**
 * A frame that its page wrote has no address of its own.
 * @param {Entry} entry
 * @param {chrome.runtime.MessageSender} sender
 */
function located(entry, { tab }) {
  return /^(about|blob|data):/.test(entry.url) ? { ...entry, url: tab?.url ?? "", title: tab?.title ?? "" } : entry;
}
