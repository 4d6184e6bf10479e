// What a link to a social network's share dialog carries.

const SHARE_DIALOGS = [
  /^https?:\/\/([\w-]+\.)*facebook\.com\/(share(r\b|\.php)|(v[\d.]+\/)?dialog\/(share|feed|send)\b)/,
  /^https?:\/\/([\w-]+\.)*(twitter|x)\.com\/(share|intent\/(tweet|post)|compose\/(tweet|post))\b/,
  /^https?:\/\/([\w-]+\.)*zalo\.me\/share/,
  /^(https?:\/\/(t|telegram)\.me\/share\b|tg:\/\/msg)/,
  /^(https?:\/\/(wa\.me\/|([\w-]+\.)*whatsapp\.com\/send\b)|whatsapp:\/\/send\b)/,
  /^https?:\/\/([\w-]+\.)*linkedin\.com\/(shareArticle|sharing\/share-offsite|cws\/share|feed\/)/,
  /^mailto:/,
];
const SHARE_PARAMETERS = {
  text: ["text", "quote", "body", "summary", "description"],
  title: ["title", "subject", "t"],
  url: ["url", "u", "href", "link"],
};
const LINKS_IN_TEXT = /https?:\/\/\S*[^\s.,;:!?)"'”]/gi;

/**
 * @param {string} href
 * @returns {Shared | null}
 */
function parseShareLink(href) {
  const link = URL.parse(href);
  if (!link || !SHARE_DIALOGS.some((dialog) => dialog.test(link.href))) return null;
  const isMail = link.protocol === "mailto:";
  const query = new URLSearchParams(isMail ? link.search.replaceAll("+", "%2B") : link.search);
  const given = new Map([...query].map(([name, value]) => [name.toLowerCase(), value]));
  const [text, title, url] = Object.values(SHARE_PARAMETERS).map((names) =>
    names.map((name) => given.get(name)).find(Boolean),
  );
  const shared = asShared({ text, title, url });
  // A link with only an address or a subject is for getting in touch, and shares nothing.
  return shared.text || shared.url ? shared : null;
}

/**
 * Takes links out of the text, where many apps put them. A page may send anything here.
 * @param {{text?: unknown, title?: unknown, url?: unknown}} fields
 * @returns {Shared}
 */
function asShared(fields) {
  const [text, title, url] = [fields.text, fields.title, fields.url].map((each) =>
    typeof each === "string" ? each : "",
  );
  const link = /^https?:\/\//i.test(url) ? url : `${text} ${title}`.match(LINKS_IN_TEXT)?.[0];
  return {
    text: tidy(text.replace(LINKS_IN_TEXT, " ")),
    title: tidy(title.replace(LINKS_IN_TEXT, " ")),
    url: URL.parse(link ?? "")?.href ?? "",
  };
}
