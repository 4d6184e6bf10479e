// Calls to the server.

import { token } from "./token.js";

/**
 * @typedef {{category: string, probability: number}} Score
 * @typedef {{category: string | null, confident: boolean, method: string, scores: Score[]}} Verdict
 * @typedef {{evidence: {text: string}[], others?: Verdict[], corrected?: true, sample?: true, title?: string}} Grounds
 * @typedef {Verdict & Grounds} Answer
 * @typedef {{text: string, context?: string} | {url: string}} Question
 * @typedef {{stage: string, done: number, total: number}} Progress
 * @typedef {{status: string, model: string | null, progress: Progress | null}} Health
 * @typedef {object} Description
 * @property {{name: string, articles: number}[]} categories
 * @property {number} articles
 * @property {string[]} methods
 * @property {Record<string, number>} accuracy
 * @property {string} site
 * @property {string | null} site_url
 * @property {boolean} sample
 * @property {boolean} owner
 */

export class ApiError extends Error {
  /** @param {{error: {code: string, message: string}}} body */
  constructor(body) {
    super(body.error.message);
    this.code = body.error.code;
    this.body = body;
  }
}

/**
 * A GET, or with a body a POST.
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(route, body) {
  const answer = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  })
    .then((response) => response.json())
    .catch(() => ({ error: { code: "offline", message: "" } }));
  if (answer.error) throw new ApiError(answer);
  return answer;
}
