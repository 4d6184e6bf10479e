// Joins the page's highlights and shares, the context menu and the shortcut to the bubble.

/** @type {RootFinder} */
const anyRootOf = (element) =>
  chrome.dom && element instanceof HTMLElement
    ? chrome.dom.openOrClosedShadowRoot(element)
    : element.openOrClosedShadowRoot;

/** @type {Bubble | undefined} */
let bubble;
/** The text that the reader last asked about, whose bubble a settling selection must not replace. */
let askedText = "";

/**
 * @param {Question} question
 * @param {Kind} kind
 * @returns {Subject}
 */
function subjectHere(question, kind) {
  return { question, kind, url: location.href, title: document.title, isPrivate: chrome.extension.inIncognitoContext };
}

/**
 * Closing the last bubble also drops its answer, should that still come.
 * @param {Subject} subject
 * @param {Selected | null} selected
 * @param {boolean} isAsked
 */
function present(subject, selected, isAsked) {
  bubble?.close();
  if (!chrome.runtime?.id) return; // the extension was updated or removed since this page loaded
  bubble = new Bubble(selected, isAsked);
  if (bubble.canShow) consult(subject, bubble, isAsked);
  else request("presentElsewhere", { subject, isAsked });
}

/** @param {string} [menuText] the selection as the context menu saw it, which in a PDF is all there is */
function presentAsked(menuText) {
  const selected = readSelection(anyRootOf);
  askedText = selected?.text ?? "";
  if (selected) return present(subjectHere(questionAbout(selected), "highlight"), selected, true);
  const isPassword = focusedElement(anyRootOf)?.matches("input[type=password]");
  if (menuText && !isPassword) return present(subjectHere({ text: tidy(menuText) }, "highlight"), null, true);
  bubble?.close();
  bubble = new Bubble(null, false);
  if (bubble.canShow) bubble.show(noticeCard(say(isPassword ? "no_passwords" : "select_first")));
}

watchHighlights(anyRootOf, (selected) => {
  if (selected?.text === askedText && !bubble?.signal.aborted) return;
  if (selected) present(subjectHere(questionAbout(selected), "highlight"), selected, false);
  else if (bubble?.followsSelection) bubble.close();
});

watchShares(anyRootOf, (question, shared, selected) => {
  const subject = subjectHere(question, "share");
  if (shared.url && !isThisPage(shared.url)) Object.assign(subject, { url: shared.url, title: shared.title });
  // The bubble stays off the selection in any case, but marks evidence in it only if that is what was classified.
  const isSelection = "text" in question && question.text === selected?.text;
  present(subject, selected && { ...selected, text: isSelection ? selected.text : "" }, false);
});

chrome.runtime.onMessage.addListener((message, _sender, respond) => {
  const holdsFocus = document.hasFocus() && !focusedElement(anyRootOf)?.matches("iframe, frame");
  if (message.type === "menu") presentAsked(message.text);
  else if (message.type === "shortcut" && holdsFocus) presentAsked();
  else if (message.type === "present") present(message.subject, null, message.isAsked);
  respond(message.type === "readPage" ? subjectHere({ text: pageText() }, "highlight") : true);
});

if (window === top) answerServerPages();
