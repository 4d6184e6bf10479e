// The page's language: its messages and its numbers.

import { ApiError } from "./api.js";
import { find } from "./dom.js";

const words = JSON.parse(find("words").textContent);
const language = document.documentElement.lang;

export const count = new Intl.NumberFormat(language).format;
export const percent = new Intl.NumberFormat(language, { style: "percent" }).format;

/**
 * @param {string} key
 * @param {Record<string, string>} [values]
 */
export function say(key, values = {}) {
  return fill(words[key], values);
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof ApiError)) throw error;
  return fill(words.errors[error.code] ?? words.errors.other, { message: error.message });
}

/**
 * @param {string} message
 * @param {Record<string, string>} values
 */
function fill(message, values) {
  return message.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
