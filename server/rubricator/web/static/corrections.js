// The owner's corrections: making one, listing them, withdrawing one.

import { ask, question, showRemark } from "./answer.js";
import { call } from "./api.js";
import { find, make } from "./dom.js";
import { explain, say } from "./words.js";

const SHOWN = 20;
const EXCERPT_LENGTH = 140;

/** @typedef {{text: string, category: string | null}} Correction */

export function offerCorrections() {
  find("correct").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (question && "text" in question) await send({ text: question.text, category: find("category", "select").value });
  });
}

export async function listCorrections() {
  /** @type {{corrections: Correction[]}} */
  const { corrections } = await call("corrections");
  find("corrections").hidden = !corrections.length;
  find("correction-list").replaceChildren(...corrections.slice(-SHOWN).reverse().map(row));
}

/**
 * @param {Correction} correction
 * @param {number} index
 */
function row({ text, category }, index) {
  const excerpt = text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;
  const description = make("span", make("b", category ?? ""), ": ", make("bdi", excerpt));
  description.id = `correction-${index}`;
  const button = Object.assign(make("button", say("withdraw")), { className: "plain" });
  button.setAttribute("aria-describedby", description.id);
  button.addEventListener("click", () => send({ text, category: null }));
  return make("li", description, button);
}

/** @param {Correction} correction */
async function send(correction) {
  try {
    await call("corrections", correction);
    await listCorrections();
    await ask({ text: correction.text });
    find("answer").focus(); // the button that was pressed has gone
  } catch (error) {
    showRemark(explain(error));
  }
}
