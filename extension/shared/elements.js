// Small parts of the bubble and of the extension's pages. Text only ever enters them as text.

/**
 * @param {string} key
 * @param {string[]} values
 */
function say(key, ...values) {
  return chrome.i18n.getMessage(key, values);
}

/**
 * Asks the background, which alone talks to the server.
 * @param {string} type
 * @param {object} [details]
 * @returns {Promise<any>}
 */
function request(type, details) {
  return chrome.runtime.sendMessage({ type, ...details });
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string | false | undefined)[]} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} onPress
 * @param {(Node | string | false | undefined)[]} children
 */
function makeButton(attributes, onPress, ...children) {
  const button = make("button", { type: "button", ...attributes }, ...children);
  // The bubble moves as it grows, so the second half of a double click could land on another button.
  button.addEventListener("click", (event) => event.isTrusted && event.detail < 2 && onPress());
  return button;
}

/**
 * Anything but a web address, such as `javascript:`, gives plain text.
 * @param {string} url
 * @param {string} text
 */
function makeLink(url, text) {
  if (!/^https?:\/\//i.test(url)) return make("span", { dir: "auto" }, text);
  return make("a", { href: url, target: "_blank", rel: "noreferrer", dir: "auto" }, text || url);
}

/**
 * A row of a bar chart.
 * @param {string} name
 * @param {number} share from 0 to 1
 * @param {string} figure
 */
function makeBar(name, share, figure) {
  const bar = make("span", { class: "bar" });
  bar.style.setProperty("--share", `${share * 100}%`);
  return make("li", {}, make("bdi", {}, name), bar, make("span", { class: "figure" }, figure));
}

/**
 * @param {string} title
 * @param {Node[]} children
 */
function makeSection(title, ...children) {
  return make("section", {}, make("h2", {}, title), ...children);
}

/** @param {Article[]} articles */
function makeReadingList(articles) {
  return make("ul", { class: "articles" }, ...articles.map(({ url, title }) => make("li", {}, makeLink(url, title))));
}

/**
 * Rounding must not claim certainty.
 * @param {number} probability
 */
function chance(probability) {
  if (probability > 0.99) return ">99%";
  return probability < 0.01 ? "<1%" : `${Math.round(probability * 100)}%`;
}

/**
 * What went wrong, and what to do.
 * @param {Problem} failure
 */
function explain({ problem, detail = "" }) {
  return say(`problem_${problem}`, detail) || say("problem_other", detail);
}
