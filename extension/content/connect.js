// Lets a server's page find the extension and propose itself. Nothing here can change a setting or reveal one.

function answerServerPages() {
  addEventListener("message", async ({ source, data }) => {
    if (source !== window) return;
    if (data?.rubricator === "ping") {
      const { isConnected } = await request("isConnected");
      postMessage({ rubricator: "present", connected: isConnected }, "/");
    } else if (data?.rubricator === "propose" && navigator.userActivation.isActive) {
      request("propose", { token: typeof data.token === "string" ? data.token : "" });
    }
  });
}
