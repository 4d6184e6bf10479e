// The end of the publisher's script, /rubricator.js. The extension does not load this file.

{
  const endpoint = new URL("api/classify", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  let latest = new AbortController();

  /**
   * @param {Kind} kind
   * @param {Question} question
   */
  const classifyAndTell = async (kind, question) => {
    if (!("text" in question)) return; // the server fetches no link for a visitor
    latest.abort();
    const { signal } = (latest = new AbortController());
    // A string body counts as plain text, which spares each reader a preflight request.
    const reply = await fetch(endpoint, { method: "POST", body: JSON.stringify(question), credentials: "omit", signal })
      .then((response) => response.json())
      .catch((error) => ({ error: { code: "offline", message: String(error) } }));
    if (signal.aborted) return;
    const [type, result] = reply.error ? ["rubricator:error", reply] : ["rubricator:answer", { answer: reply }];
    document.dispatchEvent(new CustomEvent(type, { bubbles: true, detail: { kind, text: question.text, ...result } }));
  };

  watchHighlights(openRootOf, (selected) => selected && classifyAndTell("highlight", questionAbout(selected)));
  watchShares(openRootOf, (question) => classifyAndTell("share", question));
}
