// Marks the evidence in the page, without changing its markup.

const MARKS = "rubricator-evidence";

/**
 * @param {Selected | null} selected
 * @param {Evidence[]} evidence
 */
function markEvidence(selected, evidence) {
  CSS.highlights.delete(MARKS);
  if (!selected?.range || !evidence.length) return;
  const pieces = visiblePieces(selected.range);
  const source = pieces.map(({ node, start, end }) => node.data.slice(start, end)).join("");
  const ranges = locateEvidence(selected.text, evidence, source).map(([start, end]) => {
    const range = new Range();
    range.setStart(...pointAt(pieces, start));
    range.setEnd(...pointAt(pieces, end));
    return range;
  });
  CSS.highlights.set(MARKS, new Highlight(...ranges));
}

/**
 * Where each piece of evidence lies in `source`: the page's own text, whose spacing and case may differ from what was
 * sent. The nth occurrence in one is the nth in the other.
 * @param {string} sent
 * @param {Evidence[]} evidence with offsets in code points
 * @param {string} source
 * @returns {[number, number][]} offsets in UTF-16 units
 */
function locateEvidence(sent, evidence, source) {
  const codePoints = [...sent];
  return evidence.flatMap(({ start, end }) => {
    const offset = codePoints.slice(0, start).join("").length;
    const letters = codePoints.slice(start, end).filter((each) => each.trim());
    if (!letters.length) return [];
    const escaped = letters.map((each) => `\\u{${each.codePointAt(0)?.toString(16)}}`);
    // A look-ahead also finds occurrences that overlap.
    const pattern = new RegExp(`(?=(${escaped.join("\\s*")}))`, "giu");
    const earlier = [...sent.matchAll(pattern)].filter(({ index }) => index < offset).length;
    const match = [...source.matchAll(pattern)][earlier];
    return match ? [[match.index, match.index + match[1].length]] : [];
  });
}

/** @typedef {{node: Text, start: number, end: number}} Piece */

/**
 * @param {Range} range
 * @returns {Piece[]}
 */
function visiblePieces(range) {
  const nodes = document.createNodeIterator(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  const pieces = [];
  for (let node; (node = /** @type {Text | null} */ (nodes.nextNode()));) {
    if (!range.intersectsNode(node) || node.parentElement?.checkVisibility({ visibilityProperty: true }) === false)
      continue;
    const start = node === range.startContainer ? range.startOffset : 0;
    pieces.push({ node, start, end: node === range.endContainer ? range.endOffset : node.length });
  }
  return pieces;
}

/**
 * @param {Piece[]} pieces
 * @param {number} offset in their joined text
 * @returns {[Text, number]}
 */
function pointAt(pieces, offset) {
  let place = 0;
  for (; offset > pieces[place].end - pieces[place].start; place++) offset -= pieces[place].end - pieces[place].start;
  return [pieces[place].node, pieces[place].start + offset];
}
