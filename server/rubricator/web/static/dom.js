// Finding and making elements. Text only ever enters the page as text.

/**
 * @template {keyof HTMLElementTagNameMap} [T="div"]
 * @param {string} id
 * @param {T} [tag]
 */
export function find(id, tag) {
  return /** @type {HTMLElementTagNameMap[T]} */ (document.querySelector(`${tag ?? ""}#${id}`));
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * Hides the element when there is no text. Unchanged text is left alone, or a screen reader would repeat it.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  const element = find(id);
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

/**
 * A row of a bar chart.
 * @param {string} name
 * @param {number} share from 0 to 1
 * @param {string} figure
 */
export function bar(name, share, figure) {
  const drawing = make("span");
  drawing.className = "bar";
  drawing.style.setProperty("--share", `${share * 100}%`);
  return make("li", make("bdi", name), drawing, make("span", figure));
}
