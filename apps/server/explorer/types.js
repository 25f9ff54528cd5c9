// What the routes take and answer, as far as the page uses it. /openapi.json has all of it.

/** @typedef {{word: string, score: number}} ScoredWord */
/** @typedef {{id: string | number | null, title: string}} ArticleName */
/** @typedef {ArticleName & {score: number, words?: string[]}} ScoredArticle */
/** @typedef {{text: string, matches: [number, number][]}} Passage */
/** @typedef {ScoredArticle & {snippet: string, passages: Passage[], url?: string}} Hit */
/** @typedef {{tag: string, articles: number}} Tag */
/** @typedef {ArticleName & {text: string, tags: string[], words_only?: boolean}} Article */
/** @typedef {{word: string, sentence: string}} Substitute */
/** @typedef {{share: number, words: string[], example: string}} Sense */

/**
 * @typedef {object} StageStatus
 * @property {string} name
 * @property {string} unit
 * @property {string[]} after The stages that feed it, which come before it in the list.
 * @property {number} items
 * @property {number} busy_milliseconds
 * @property {number} backlog
 */

/**
 * @typedef {{phase: "reading" | "settling" | "stopping", bytes_read: number, bytes_total: number,
 *   error?: string}} RunningIngest
 * @typedef {{phase: "finished" | "interrupted" | "failed", store: string, url: string, options: string[],
 *   error?: string}} EndedIngest
 * @typedef {"articles" | "tokens" | "words" | "links" | "epoch"} Counter
 * @typedef {Record<Counter, number> & {fingerprint: string, settled: boolean, language: string, stages: StageStatus[],
 *   lag_seconds?: number, failure?: string, ingest?: RunningIngest | EndedIngest}} Status
 */

/**
 * @typedef {object} Answers
 * @property {{tags: Tag[]}} tags
 * @property {{word: string, count: number | null}} word
 * @property {{results: {start: number, end: number, count: number}[]}} tokens
 * @property {{results: ScoredWord[], guessed?: string[], unknown?: string[], occurrences?: number}} neighbors
 * @property {{vector: number[] | null}} vector
 * @property {{senses: Sense[]}} senses
 * @property {{results: Substitute[]}} substitute
 * @property {{results: ScoredArticle[], unknown?: string[]}} concepts
 * @property {{results: ScoredArticle[]}} related
 * @property {{results: Hit[], unknown: string[], corrections: {word: string, to: string}[],
 *   unknown_tags?: {tag: string, suggestions: string[]}[]}} search
 * @property {Article} show
 */

/** @typedef {Record<string, string | number | boolean | undefined>} Query */

export {};
