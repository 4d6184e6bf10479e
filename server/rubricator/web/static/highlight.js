// The article to highlight.

import { ask } from "./answer.js";
import { call } from "./api.js";
import { find } from "./dom.js";

// A drag or a touch handle changes the selection many times a second.
const SETTLE_MS = 150;
const SHORT_LENGTH = 80;

export function followSelection() {
  let timer = 0;
  document.addEventListener("selectionchange", () => {
    clearTimeout(timer);
    timer = setTimeout(classifySelection, SETTLE_MS);
  });
}

function classifySelection() {
  const selection = getSelection();
  const text = selection?.toString().trim();
  const start = selection?.anchorNode?.parentElement;
  if (!text || !start?.closest("article")) return;
  ask(text.length < SHORT_LENGTH ? { text, context: start.textContent } : { text });
}

/** Shows the article whose language the model knows, which need not be the reader's. */
export async function chooseArticle() {
  const articles = [...find("highlighting").querySelectorAll("article")];
  /** @type {{answers: import("./api.js").Answer[]}} */
  const { answers } = await call("classify", { texts: articles.map((article) => article.textContent) });
  const known = articles.filter((_, index) => answers[index].category);
  if (known.length && known.every((article) => article.hidden)) {
    for (const article of articles) article.hidden = article !== known[0];
  }
}
