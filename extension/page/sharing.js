// Noticing a share, and choosing what to classify for it. It only listens: the share goes ahead untouched.

// One share can arrive twice: as a click on a link, and as the window that the page opens for it.
const SAME_SHARE_MS = 50;

/**
 * @param {RootFinder} rootOf
 * @param {(question: Question, shared: Shared, selected: Selected | null) => void} onShare
 */
function watchShares(rootOf, onShare) {
  let timer = 0;

  /** @param {Shared | null} shared */
  function notice(shared) {
    // A page can fake any of these events, but not the reader's click.
    if (!shared || !navigator.userActivation.isActive) return;
    const selected = readHighlight(rootOf);
    clearTimeout(timer);
    timer = setTimeout(() => {
      const question = questionAboutShare(shared, selected);
      if (question) onShare(question, shared, selected);
    }, SAME_SHARE_MS);
  }

  /** @param {MouseEvent} event */
  function noticeClick(event) {
    const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
    if (link && event.button < 2) notice(parseShareLink(link.href));
  }

  addEventListener("click", noticeClick, true);
  addEventListener("auxclick", noticeClick, true);
  addEventListener("rubricator-open", (event) => notice(parseShareLink(/** @type {CustomEvent} */ (event).detail)));
  addEventListener("rubricator-share", (event) =>
    notice(asShared(JSON.parse(/** @type {CustomEvent} */ (event).detail))),
  );
}

/**
 * A link comes last, since only the server could read it.
 * @param {Shared} shared
 * @param {Selected | null} selected
 * @returns {Question | null}
 */
function questionAboutShare({ text, title, url }, selected) {
  if (hasFewWords(text)) return { text };
  if (selected) return questionAbout(selected);
  if (url && isThisPage(url)) return { text: pageText() };
  if (hasFewWords(title)) return { text: title };
  return url ? { url } : null;
}

/** @param {string} url */
function isThisPage(url) {
  const canonical = /** @type {HTMLLinkElement | null} */ (document.querySelector("link[rel=canonical]"));
  return [location.href, canonical?.href].some((own) => own?.split("#")[0] === url.split("#")[0]);
}
