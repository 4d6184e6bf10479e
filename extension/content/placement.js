// Where the bubble goes: inside the window, and off the selection.

const GAP = 8;
const LEAST_HEIGHT = 38;

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * Below if it fits, then above, then to a side, and last in the tallest room, where it scrolls. Null if there is none.
 * @param {Box} anchor
 * @param {{width: number, height: number}} size
 * @param {Box} view
 * @param {boolean} isRightToLeft
 * @returns {{left: number, top: number, height: number} | null}
 */
function placeBeside(anchor, { width, height }, view, isRightToLeft) {
  const whole = { left: view.left + GAP, top: view.top + GAP, right: view.right - GAP, bottom: view.bottom - GAP };
  const rooms = [
    { ...whole, top: Math.max(whole.top, anchor.bottom + GAP) },
    { ...whole, bottom: Math.min(whole.bottom, anchor.top - GAP) },
    { ...whole, left: Math.max(whole.left, anchor.right + GAP) },
    { ...whole, right: Math.min(whole.right, anchor.left - GAP) },
  ].filter((room) => room.right - room.left >= width && heightOf(room) >= Math.min(height, LEAST_HEIGHT));
  const room = rooms.find((each) => heightOf(each) >= height) ?? rooms.sort((a, b) => heightOf(b) - heightOf(a))[0];
  if (!room) return null;

  const shownHeight = Math.min(height, heightOf(room));
  return {
    left: clamp(isRightToLeft ? anchor.right - width : anchor.left, room.left, room.right - width),
    top: clamp(anchor.top, room.top, room.bottom - shownHeight),
    height: shownHeight,
  };
}

/**
 * For a bubble with nothing to stand beside, or no room beside it.
 * @param {{width: number, height: number}} size
 * @param {Box} view
 */
function placeInCorner({ width, height }, view) {
  const shownHeight = Math.min(height, heightOf(view) - 2 * GAP);
  return { left: view.right - GAP - width, top: view.bottom - GAP - shownHeight, height: shownHeight };
}

/** @param {Box} box */
function heightOf({ top, bottom }) {
  return bottom - top;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}
