// What a publisher writes: /rubricator.js fires this event for each highlight and share, with no extension installed.

document.addEventListener("rubricator:answer", (event) => {
  const { answer } = /** @type {CustomEvent} */ (event).detail;
  const note = /** @type {HTMLElement} */ (document.getElementById("heard"));
  note.textContent = answer.category ? `${note.dataset.label} ${answer.category}` : "";
});
