// Content scripts cannot be modules, so they share one scope, and these types.

type Question = { text: string; context?: string } | { url: string };
type Kind = "highlight" | "share";

/** What the reader asks about, and where they found it. */
type Subject = { question: Question; kind: Kind; url: string; title: string; isPrivate: boolean };

type Selected = { text: string; range: Range | null; field: Element | null };
type Shared = { text: string; title: string; url: string };

type Score = { category: string; probability: number };
type Evidence = { text: string; start: number; end: number; weight: number };
type Verdict = { category: string | null; confident: boolean; method: string; scores: Score[] };
type Answer = Verdict & { evidence: Evidence[]; others?: Verdict[]; corrected?: true; sample?: true; title?: string };
type Article = { title: string; url: string; category: string };

/** The background's reply when something failed or was not allowed. */
type Problem = { problem: string; detail?: string };

/** Where a card is shown: the bubble, or one of the extension's pages. */
type View = {
  signal: AbortSignal;
  startsOpen: boolean;
  show(card: HTMLElement): void;
  close(): void;
  mark(evidence: Evidence[]): void;
};

type Entry = { kind: Kind; text: string; category: string | null; url: string; title: string; time: string };
type Connection = { server: string; token: string };
type Settings = Connection & { format: number; isAutomatic: boolean; offSites: string[] };

// Newer than TypeScript's own declarations, or Firefox's alone.
interface Selection {
  getComposedRanges(options: { shadowRoots: ShadowRoot[] }): StaticRange[];
}
interface Element {
  openOrClosedShadowRoot?: ShadowRoot | null;
}
declare const browser: { sidebarAction: { open(): Promise<void> } };
