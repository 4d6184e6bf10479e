// The history, in this browser's storage. Each entry has a key of its own, so two tabs never overwrite each other.

import { FORMAT } from "./formats.js";

const PREFIX = "entry:";

/**
 * Newest first.
 * @returns {Promise<Entry[]>}
 */
export async function loadEntries() {
  const stored = Object.entries(await chrome.storage.local.get(null)).filter(([key]) => key.startsWith(PREFIX));
  return stored
    .map(([, entry]) => /** @type {Entry} */ (entry))
    .sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
}

/**
 * @param {Entry} entry
 * @returns {Promise<Entry | undefined>}
 */
export async function findEntry(entry) {
  const key = await keyOf(entry);
  return /** @type {Entry | undefined} */ ((await chrome.storage.local.get(key))[key]);
}

/** @param {Entry} entry */
export async function putEntry(entry) {
  await chrome.storage.local.set({ [await keyOf(entry)]: entry });
}

/**
 * Leaves alone what is there already, and returns how many were new.
 * @param {Entry[]} entries
 */
export async function addEntries(entries) {
  const keys = await Promise.all(entries.map(keyOf));
  const present = await chrome.storage.local.get(keys);
  const added = Object.fromEntries(
    keys.flatMap((key, place) => (key in present ? [] : [[key, { ...entries[place], format: FORMAT }]])),
  );
  await chrome.storage.local.set(added);
  return Object.keys(added).length;
}

/** @param {Entry[]} entries */
export async function removeEntries(entries) {
  await chrome.storage.local.remove(await Promise.all(entries.map(keyOf)));
}

/**
 * The same passage of the same page is the same entry.
 * @param {Entry} entry
 */
async function keyOf({ kind, url, text }) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify([kind, url, text])));
  return PREFIX + btoa(String.fromCharCode(...new Uint8Array(digest, 0, 15)));
}
