// Asks the server, and shows what it says.

import { call } from "./api.js";
import { bar, find, make, write } from "./dom.js";
import { explain, percent, say } from "./words.js";

const SHOWN_SCORES = 4;
const SHOWN_ARTICLES = 3;

/**
 * The latest question. An answer to any other has come too late.
 * @type {import("./api.js").Question | null}
 */
export let question = null;

let hasFailed = false;

/** With a new model or a new token, a text that got no answer may now get one. */
export async function askAgainIfFailed() {
  if (hasFailed && question && "text" in question) await ask(question);
}

/** @param {import("./api.js").Question} asked */
export async function ask(asked) {
  question = asked;
  hasFailed = false;
  find("correct").hidden = true;
  if ("url" in asked) showRemark(say("fetching"));
  try {
    /** @type {import("./api.js").Answer} */
    const answer = await call("classify", { ...asked, compare: true });
    if (question !== asked) return;
    show(answer, "text" in asked);
    if (answer.category && "text" in asked) await showReadNext(asked);
  } catch (error) {
    if (question !== asked) return;
    hasFailed = true;
    showRemark(explain(error));
  }
}

/** @param {string} text */
export function showRemark(text) {
  write("verdict", "");
  write("remark", text);
  find("details").hidden = true;
}

/**
 * @param {import("./api.js").Answer} answer
 * @param {boolean} isCorrectable
 */
function show(answer, isCorrectable) {
  const remarks = [answer.title, answer.corrected && say("corrected"), answer.sample && say("sample")];
  write("verdict", headline(answer));
  write("remark", answer.category ? remarks.filter(Boolean).join(" · ") : say("no_ground"));
  find("verdict").classList.toggle("unsure", !answer.confident);
  find("details").hidden = !answer.category;

  const scores = answer.scores.slice(0, answer.corrected ? 0 : SHOWN_SCORES);
  const evidence = new Set(answer.evidence.map(({ text }) => text));
  find("scores").replaceChildren(...scores.map((score) => bar(score.category, score.probability, chance(score))));
  find("evidence").replaceChildren(...[...evidence].map((text) => make("li", make("bdi", text))));
  find("others").replaceChildren(...(answer.others ?? []).map(otherVerdict));
  find("read-next").replaceChildren();
  find("category").replaceChildren(...answer.scores.map(({ category }) => new Option(category, category)));
  find("correct").hidden = !isCorrectable;
}

/** @param {import("./api.js").Answer} answer */
function headline({ category, confident, corrected, scores }) {
  if (!category) return say("no_answer");
  if (corrected) return category;
  if (confident) return `${category} ${chance(scores[0])}`;
  return say("not_sure", { first: scores[0].category, second: scores[1].category });
}

/** @param {import("./api.js").Verdict} verdict */
function otherVerdict({ method, category, scores }) {
  return make("li", make("code", method), make("bdi", category ? `${category} ${chance(scores[0])}` : say("no_answer")));
}

/** @param {import("./api.js").Score} score */
function chance({ probability }) {
  if (probability > 0.99) return `>${percent(0.99)}`; // rounding up would claim certainty
  return probability < 0.01 ? `<${percent(0.01)}` : percent(probability);
}

/** @param {{text: string}} asked */
async function showReadNext(asked) {
  /** @type {{articles: {title: string, url: string}[]}} */
  const { articles } = await call("recommend", { events: [{ text: asked.text }], limit: SHOWN_ARTICLES }).catch(() => ({
    articles: [], // the answer stands without them
  }));
  if (question !== asked) return;
  const items = articles.map(({ title, url }) => {
    if (!/^https?:\/\//i.test(url)) return make("li", title);
    return make("li", Object.assign(make("a", title || url), { href: url, target: "_blank", rel: "noreferrer" }));
  });
  find("read-next").replaceChildren(...items.filter((item) => item.textContent));
}
