// Calls to the server. Only the background makes them: a public page may not reach this computer's ports.

import { loadSettings } from "../shared/settings.js";

// Browsers stop a background script that has waited 30 seconds.
const PATIENCE_MS = 25_000;

export class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} [detail]
   */
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

/**
 * A GET, or with a body a POST.
 * @param {string} route
 * @param {object} [body]
 * @param {Connection} [connection]
 * @returns {Promise<any>}
 */
export async function call(route, body, connection) {
  const { server, token } = connection ?? (await loadSettings());
  const response = await fetch(`${server}api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
    credentials: "omit",
    redirect: "error", // the reader agreed to this address and no other
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;
  if (reply?.error?.code) throw new Failure(reply.error.code, reply.error.message);
  throw new Failure(!response || response.status >= 500 ? "offline" : "not_rubricator", new URL(server).host);
}
