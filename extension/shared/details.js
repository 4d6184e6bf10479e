// The opened part of an answer.

const RUNNERS_UP = 3;
const SHOWN_WORDS = 6;
/** @type {Record<string, string | undefined>} */
const METHOD_NAMES = { nb: "Naive Bayes", gzip: "gzip-kNN" };

/**
 * @param {Subject} subject
 * @param {Answer} answer
 * @param {(corrected: Answer) => void} onCorrected
 */
function makeDetails(subject, answer, onCorrected) {
  const { question, kind } = subject;
  const text = "text" in question ? question.text : answer.title || question.url;
  const source = "url" in question ? { url: question.url, title: answer.title ?? "" } : subject;
  const entry = { kind, text, category: answer.category, url: source.url, title: source.title };

  const reading = make("div", {});
  const actions = make("div", { class: "actions" }, !subject.isPrivate && makeKeepButton(entry));
  request("advise", { text, seen: source.url }).then(({ articles = [], categories = [] }) => {
    if (articles.length) reading.append(makeSection(say("read_next"), makeReadingList(articles)));
    if (categories.length && "text" in question) actions.append(...makeCorrector(categories, correct));
  });

  /**
   * @param {string} category
   * @returns {Promise<Problem | undefined>}
   */
  async function correct(category) {
    const reply = await request("correct", { entry: { ...entry, category } });
    if (reply.problem) return reply;
    onCorrected({ ...answer, category, corrected: true, scores: [{ category, probability: 1 }], evidence: [] });
  }

  return make(
    "div",
    { class: "details" },
    ...(answer.category ? makeGrounds(answer) : [make("p", {}, say("no_ground"))]),
    reading,
    answer.sample && make("p", { class: "faint" }, say("sample_note")),
    actions,
  );
}

/** @param {Answer} answer */
function makeGrounds(answer) {
  const scores = answer.corrected ? [] : answer.scores.slice(0, 1 + RUNNERS_UP);
  const bars = scores.map(({ category, probability }) => makeBar(category, probability, chance(probability)));
  const words = [...new Set(answer.evidence.map(({ text }) => text.toLowerCase()))].slice(0, SHOWN_WORDS);
  const verdicts = [answer, ...(answer.others ?? [])].filter(
    (each) => each !== answer || (each.method in METHOD_NAMES && !answer.corrected),
  );
  const opinions = verdicts.map(({ method, category, scores: [best] }) =>
    make(
      "li",
      {},
      make("span", { class: "faint" }, METHOD_NAMES[method] ?? method),
      make("bdi", {}, category ?? say("no_answer")),
      make("span", { class: "figure" }, category ? chance(best.probability) : ""),
    ),
  );
  return [
    bars.length > 0 && make("ul", { class: "rows" }, ...bars),
    words.length > 0 &&
      makeSection(
        say("evidence"),
        make("ul", { class: "words" }, ...words.map((word) => make("li", { dir: "auto" }, word))),
      ),
    opinions.length > 0 && makeSection(say("methods"), make("ul", { class: "rows" }, ...opinions)),
  ];
}

/** @param {Omit<Entry, "time">} entry */
function makeKeepButton(entry) {
  let isKept = false;
  /** @param {Promise<{isKept: boolean} | Problem>} asking */
  async function show(asking) {
    const reply = await asking;
    isKept = "isKept" in reply && reply.isKept;
    button.textContent = "problem" in reply ? explain(reply) : say(isKept ? "kept" : "keep");
  }
  const button = makeButton(
    { "aria-live": "polite" },
    () => show(request(isKept ? "forget" : "keep", { entry })),
    say("keep"),
  );
  show(request("isKept", { entry }));
  return button;
}

/**
 * Buttons, since opening a <select> would take the page's selection away.
 * @param {string[]} categories
 * @param {(category: string) => Promise<Problem | undefined>} correct
 */
function makeCorrector(categories, correct) {
  const note = make("p", { class: "faint", role: "status" }, say("wrong_note"));
  const pick = async (/** @type {string} */ category) => {
    const failure = await correct(category);
    if (failure) note.textContent = explain(failure);
  };
  const choices = categories.map((category) =>
    makeButton({ class: "choice", dir: "auto" }, () => pick(category), category),
  );
  const picker = make("div", { class: "picker", hidden: "" }, note, ...choices);
  const toggle = makeButton({ class: "plain", "aria-expanded": "false" }, flip, say("wrong"));

  function flip() {
    toggle.setAttribute("aria-expanded", String(!picker.toggleAttribute("hidden")));
  }
  return [toggle, picker];
}
