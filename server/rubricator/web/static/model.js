// What the server has learned, or the form that asks for a token.

import { ApiError, call } from "./api.js";
import { listCorrections } from "./corrections.js";
import { bar, find, write } from "./dom.js";
import { count, percent, say } from "./words.js";

/** @returns {Promise<import("./api.js").Description | null>} null without a good token */
export async function showModel() {
  /** @type {import("./api.js").Description | null} */
  const model = await call("model").catch((error) => {
    if (error instanceof ApiError && error.code.startsWith("token_")) return null;
    throw error;
  });
  find("locked").hidden = Boolean(model);
  find("model").hidden = !model;
  find("sample").hidden = !model?.sample;
  find("correct").classList.toggle("owned", Boolean(model?.owner));
  find("corrections").hidden ||= !model?.owner;
  if (!model) return null;

  const { categories, articles, methods, accuracy } = model;
  const size = say("summary", { articles: count(articles), categories: count(categories.length) });
  const heldOut = accuracy[methods[0]];
  write("site", model.site);
  write("summary", heldOut === undefined ? size : `${size} ${say("accuracy", { accuracy: percent(heldOut) })}`);
  const largest = Math.max(...categories.map((category) => category.articles));
  find("categories").replaceChildren(
    ...categories.map((category) => bar(category.name, category.articles / largest, count(category.articles))),
  );
  if (model.sample && model.site_url) find("sample-link", "a").href = model.site_url;
  if (model.owner) await listCorrections();
  return model;
}
