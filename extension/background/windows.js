// Opens the extension's own pages. What they need waits in session storage, so it is in no address or browser history.

/** @param {Connection | null} proposal */
export async function confirmConnection(proposal) {
  if (proposal) await chrome.tabs.create({ url: await addressWith("pages/connect.html", proposal) });
}

/**
 * For where no bubble can go: a PDF, an editor, a browser's own page.
 * @param {Subject} subject
 */
export async function answerInWindow(subject) {
  await chrome.windows.create({
    url: await addressWith("pages/answer.html", subject),
    type: "popup",
    width: 400,
    height: 600,
  });
}

/**
 * @param {string} page
 * @param {object} parcel
 */
async function addressWith(page, parcel) {
  const key = crypto.randomUUID();
  await chrome.storage.session.set({ [key]: parcel });
  return chrome.runtime.getURL(`${page}#${key}`);
}
