// Decides whether a text may be sent, and sends it.

import { loadSettings, siteOf } from "../shared/settings.js";
import { call, Failure } from "./server.js";

const REMINDER_MS = 30 * 60 * 1000;

/**
 * @param {{question: Question, isAsked: boolean, site: string}} message
 * @param {chrome.runtime.MessageSender} sender
 */
export async function classify({ question, isAsked, site }, sender) {
  const settings = await loadSettings();
  if (!isAsked) {
    // The popup has no page of its own, so it names one.
    const pages = isOwnPage(sender) ? [site] : [sender.tab?.url, sender.url];
    if (pages.some((url) => settings.offSites.includes(siteOf(url)))) throw new Failure("quiet");
    if (!settings.isAutomatic || "url" in question) throw new Failure("needs_click");
  }
  try {
    const answer = await call("classify", { ...question, compare: true }, settings);
    if (!Array.isArray(answer.scores)) throw new Failure("not_rubricator", new URL(settings.server).host);
    chrome.storage.session.remove("told");
    return { answer };
  } catch (error) {
    const isNews =
      isAsked || isOwnPage(sender) || (await noteProblem(`${settings.server} ${/** @type {Failure} */ (error).code}`));
    throw isNews ? error : new Failure("quiet");
  }
}

/** @param {chrome.runtime.MessageSender} sender */
function isOwnPage({ url }) {
  return url?.startsWith(chrome.runtime.getURL("")) ?? false;
}

/**
 * Whether the reader has yet to hear of it. The note is in storage, since the background is stopped when idle.
 * @param {string} problem
 */
async function noteProblem(problem) {
  /** @type {{told?: {problem: string, time: number}}} */
  const { told } = await chrome.storage.session.get("told");
  if (told?.problem === problem && Date.now() < told.time + REMINDER_MS) return false;
  await chrome.storage.session.set({ told: { problem, time: Date.now() } });
  return true;
}
