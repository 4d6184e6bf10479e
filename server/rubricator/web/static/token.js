// The token arrives in the link's fragment, which no server sees. It is stored so that the installed app has it too.

const KEY = "rubricator-token";

/** @type {string | null} */
export let token = null;

/** @param {string} value */
export function setToken(value) {
  token = value.replace(/[^!-~]/g, ""); // nothing else can go in a header
  try {
    localStorage.setItem(KEY, token);
  } catch {
    // Storage is blocked, so the token lasts as long as the page.
  }
}

/** Takes the token out of the address bar, so that copying the address does not give it away. */
export function loadToken() {
  const linked = location.hash.match(/^#token=(.+)/)?.[1];
  if (linked) {
    setToken(linked);
    history.replaceState(null, "", location.pathname + location.search);
    return;
  }
  try {
    token = localStorage.getItem(KEY);
  } catch {
    // Storage is blocked.
  }
}
