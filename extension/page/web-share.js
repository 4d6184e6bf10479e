// Tells sharing.js when a script shares. This runs among the page's own scripts, so it declares nothing global.

{
  /**
   * @param {any} owner
   * @param {string} method
   * @param {(argument: any) => string} describe a string, since only those cross into an extension's scripts
   */
  const announceCalls = (owner, method, describe) => {
    if (!owner[method]) return;
    owner[method] = new Proxy(owner[method], {
      apply(original, self, values) {
        try {
          dispatchEvent(new CustomEvent(`rubricator-${method}`, { detail: describe(values[0]) }));
        } catch {
          // A bad argument is for the browser to refuse, in its own way.
        }
        return Reflect.apply(original, self, values);
      },
    });
  };

  announceCalls(window, "open", String);
  announceCalls(Navigator.prototype, "share", ({ text, title, url }) =>
    JSON.stringify({ text, title, url: url === undefined ? "" : URL.parse(url, document.baseURI) }),
  );
}
