// Written by `make types` from the Python records. Do not edit.

/** For `told` to put into the page's language. */
export interface Message {
  template: string;
  values: Record<string, Message | string>;
}

/** A record as an argument, where the server fills in the defaults and checks the rest. */
export type Given<T> = { [Field in keyof T]?: T[Field] };

export interface Actor {
  name: string;
  kind: "person" | "model" | "import";
}

export interface Added {
  name: string;
  memory_gb: number | null;
}

export interface AddedView {
  given: Proposal;
  in_lineup: boolean;
  hidden: boolean;
  key: KeyView | null;
}

export interface Adjudication {
  picture: Picture | null;
  answer: Shown;
  opinions: Opinion[];
  work: Work;
  settled: boolean;
  ruled_in: string | null;
  outdated: boolean;
  version: string;
}

export interface AnswerFacts {
  stop_reason: "finished" | "length" | "stopped" | "refused" | "failed";
  length: number;
  doubt: number | null;
}

export interface AnswerFilter {
  search: string;
  kind: "comparison" | "run" | "import" | "check" | "probe" | null;
  model: string | null;
  set: string | null;
  run: string | null;
  category: string | null;
  columns: [string, string][];
  outcome: "correct" | "wrong" | "unreadable" | "unvoted" | "won" | "lost" | "tied" | "failed" | "refused" | "cut_off" | "disagree" | "right_without" | "contradicts" | null;
  labels: "marked" | "clean" | "unlabelled" | "suspected" | null;
  span_type: string | null;
  starred: boolean;
  against: string[];
  judge: string | null;
}

export interface AnswerResult {
  side: string;
  text: string;
  stop_reason: "finished" | "length" | "stopped" | "refused" | "failed";
  id: string | null;
  error: Message | null;
  warning: Message | null;
  reasoning: string | null;
  label: string | null;
  model: string | null;
  quantization: string | null;
  revision: string | null;
  method: string | null;
  detail: string | null;
  prompt_tokens: number | null;
  output_tokens: number | null;
  first_token_seconds: number | null;
  seconds: number | null;
  runtime: string | null;
  system: string | null;
  base: string | null;
  picture_tokens: number | null;
}

export interface AnswerView {
  position: number;
  text: string;
  html: string;
  stop_reason: "finished" | "length" | "stopped" | "refused" | "failed";
  error: Message | null;
  contender: boolean;
  details: Details | null;
}

export interface AuditHeading {
  id: string;
  name: string;
  verifier: string;
  created_at: number;
  archived: boolean;
}

export interface AuditPage {
  heading: AuditHeading;
  result: AuditResult;
  total: number;
  phrase: string | null;
  matching: number;
  page: number;
  pages: number;
  reviews: RepairReviews | null;
  cleanable: boolean;
}

export interface AuditProgress {
  step: "reading" | "captioning" | "checking";
  done: number;
  total: number;
  stage: Progress | null;
  seconds_left: number | null;
}

export interface AuditResult {
  id: string;
  name: string;
  verifier: string;
  calibrated: boolean;
  calibration: string | null;
  origin: Message | null;
  captions: number;
  repaired: number;
  flagged: number;
  models: DoubtRate[];
  phrases: RefutedPhrase[];
  unchecked: Record<string, number>;
  warnings: Message[];
  error: Message | null;
  answers: AuditedAnswer[];
  waiting: number;
  output: CleanedSet | null;
  reasons: [Message, number][];
}

export interface AuditStatus {
  audit_id: string | null;
  progress: AuditProgress;
  ended: boolean;
  error: Message | null;
  notices: Message[];
}

export interface AuditedAnswer {
  id: string;
  item_id: string;
  model: string;
  text: string;
  refined: string;
  flagged: boolean;
  doubt: number | null;
  claims: ClaimResult[];
  counts: ClaimCounts;
  error: Message | null;
  picture: Picture | null;
  check_id: string | null;
  cut_off: boolean;
  changes: Change[] | null;
}

export interface BallotView {
  id: string;
  choice: number | "tie" | "both_bad";
  reason: string;
  blind: boolean;
  leaked: boolean;
}

export interface Batch {
  start: number;
  size: number;
  drawn_from: number;
  source: "runs" | "comparisons" | "chosen" | "imported";
  run_ids: string[];
  created_at: number;
}

export interface BattleCheckResult {
  id: string;
  battle_id: string;
  verifier: string | null;
  disputes: PointResult[];
  shared: PointResult[];
  alone: PointResult[];
  sides: CheckedSide[];
  warnings: Message[];
}

export interface BattleVerdicts {
  offer: JudgeResult;
  run: JudgeResult | null;
  judgments: JudgmentView[];
}

export interface BenchmarkScore {
  run_id: string;
  name: string;
  limit: number | null;
  score: Estimate;
  apart: Message[];
}

export interface Bilingual {
  en: string;
  ja: string;
}

export interface BoardResult {
  judge: string | null;
  votes: number;
  left_out: number;
  notes: Message[];
  ratings: RatingResult[];
  records: [number, number, number, number, number][];
  filtered: boolean;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface CalibrationPanel {
  in_use: CalibrationView | null;
  queues: LabelSource[];
}

export interface CalibrationResult {
  id: string;
  name: string;
  verifier: string;
  keep: number;
  cut_off: number | null;
  kept: Estimate;
  removed: Estimate;
  built_in: Point;
  curve: Point[];
  kinds: KindFit[];
  true_captions: number;
  false_captions: number;
  created_at: number;
  changed: ChangedCaption[];
  notes: Message[];
}

export interface CalibrationStatus {
  progress: AuditProgress;
  ended: boolean;
  error: Message | null;
  made: CalibrationView | null;
}

export interface CalibrationView {
  result: CalibrationResult;
  changed: number;
}

export interface CaptionReview {
  answer_id: string;
  own: "kept" | "undone" | "labelled" | null;
  text: string;
  flagged: boolean;
  by_people: boolean;
}

export interface CategoryChange {
  cases: number;
  baseline: number;
  candidate: number;
  difference: Estimate;
  p_value: number | null;
  method: "mcnemar" | "t" | "jackknife";
  name: string;
  adjusted_p: number | null;
  flagged: boolean;
  finding: Message | null;
  significance: string;
}

export interface CategoryChart {
  set: string;
  categories: string[];
  lines: CategoryLine[];
  about: Message;
}

export interface CategoryLine {
  run_id: string;
  label: Message;
  scores: (number | null)[];
  mean: number | null;
}

export interface Caught {
  opening: Opening;
  writer: string | null;
  question: string;
  result: VerifyResult;
  location: Location | null;
}

export interface Change {
  text: string;
  kind: "kept" | "removed" | "added";
}

export interface ChangedCaption {
  caption: string;
  true: boolean;
  before: string;
  after: string;
  flagged: boolean;
  picture: Picture | null;
  changes: Change[] | null;
}

export interface CheckColumn {
  model: string;
  picture: Picture | null;
  working: Working | null;
  check: CheckWithVote | null;
  probe: ProbeView | null;
  error: Message | null;
}

export interface CheckLink {
  id: string;
  mode: string;
  created_at: number;
}

export interface CheckWithVote {
  caption_id: string;
  prompt: string;
  mode: string;
  threshold: number;
  writer: string;
  has_writer: boolean;
  vote: ComparisonView | null;
  result: VerifyResult | null;
}

export interface CheckedSide {
  side: string;
  answer_id: string;
  check_id: string;
  counts: ClaimCounts;
}

export interface ChosenUpload {
  token: string;
  file: string;
  name: string;
  encoding: string;
}

export interface ClaimCounts {
  supported: number;
  refuted: number;
  corrected: number;
  unsure: number;
  unchecked: number;
  text: Message;
}

export interface ClaimResult {
  kind: "object" | "attribute" | "count" | "action" | "position" | "name" | "writing" | "denial" | "statement" | "word";
  start: number;
  end: number;
  probability: number | null;
  question: string;
  verdict: "supported" | "refuted" | "unsure" | "unreadable" | "unchecked" | null;
  probes: Probe[];
  doubt: number | null;
  subject: string;
  correction: string | null;
  reason: "kind" | "language" | "unavailable" | "nothing_seen" | "person" | null;
  auroc: number | null;
  phrase: string;
  repeat: boolean;
  evidence: Message[];
  why_unchecked: Message | null;
  title: string;
  kind_text: Message;
  measured: Message | null;
}

export interface CleanedSet {
  path: string;
  log: string;
  changed: number;
  flagged: number;
  dropped: number;
  unchecked: number;
  decided: number;
  text: Message;
}

export interface ComparisonView {
  id: string;
  mode: "blind" | "named";
  hidden: boolean;
  turns: TurnView[];
  collection: string;
}

export interface Conduct {
  judge: string;
  kind: "pairwise" | "score" | "spans" | "heron" | "consistency";
  graded: number;
  ungraded: Record<string, number>;
  flip_rate: number | null;
  shown_first_rate: number | null;
  dropped_quotes: number;
  repeated: number;
  changed_rate: number | null;
  score_deviation: number | null;
}

export interface CorrectedText {
  text: string;
  uncorrected: number;
}

export interface Cost {
  judgments: number;
  calls: number;
  tokens: number;
  exact: boolean;
}

export interface Counts {
  pictures: number;
  answers: number;
  runs: number;
  queues: number;
  votes: number;
  labels: number;
  rulings: number;
  checks: number;
  calibrations: number;
  judgments: number;
  stars: number;
  by_others: number;
}

export interface Credit {
  author: string;
  licence: string;
  url: string;
}

export interface Decoding {
  max_tokens: number;
  temperature: number;
  seed: number;
}

export interface Defaults {
  serve_models: boolean;
  tour: Tour | null;
  detail: "low" | "high";
  max_tokens: number;
  most_tokens: number;
  max_file_bytes: number;
  small_models: boolean;
  japanese_model: JapaneseModel | null;
  device_warning: Message | null;
  verify_mode: string;
  needs_writer: Record<string, boolean>;
  labels: string[];
  benchmarks: Record<string, string>;
  starters: Record<string, [Message, Message]>;
  categories: Record<string, Message>;
  figures: Record<string, Message>;
  refinable: string[];
}

export interface Desk {
  view: QueueView;
  task: DeskItem | null;
  before: number | null;
  after: number | null;
  coming_pictures: string[];
}

export interface DeskItem {
  position: number;
  state: string;
  reason: string;
  picture: Picture | null;
  answers: Shown[];
  version: string;
  choice: number | "tie" | "both_bad" | null;
  work: Work | null;
  draft: Work | null;
  reference: string;
  suggestions: Mark[];
  confidence: [number, number, number][];
}

export interface Details {
  answer_id: string;
  has_picture: boolean;
  name: string;
  model: ModelIdentity;
  decoding: Decoding | null;
  usage: Usage;
  error: Message | null;
  warning: Message | null;
  reasoning: string;
  pieces: Piece[] | null;
  shaded_html: string | null;
}

export interface DetectorDifference {
  detectors: [string, string];
  answers: number;
  figures: Differences[];
}

export interface DetectorResult {
  name: string;
  source: "verifier" | "paper" | "judge" | "imported" | "witness";
  answers: number;
  calls: number | null;
  tokens: number | null;
  seconds: number | null;
  figures: Figures[];
}

export interface DetectorsResult {
  answers: number;
  pictures: number;
  hallucinated: number;
  baseline_iou: number | null;
  detectors: DetectorResult[];
  differences: DetectorDifference[];
  warnings: Message[];
}

export interface DetectorsStatus {
  progress: Message;
  ended: boolean;
  error: Message | null;
  result: DetectorsResult | null;
}

export interface DetectorsView {
  result: DetectorsResult;
  verifiers: string[];
  witnesses: string[];
}

export interface DiffChoice {
  run: Run;
  label: Message;
}

export interface DiffItem {
  id: string;
  change: "regressed" | "fixed";
  category: string;
  prompt: string;
  gold: string[];
  entries: [Entry, Entry];
  baseline: string;
  candidate: string;
}

export interface DiffResult {
  baseline: DiffRun;
  candidate: DiffRun;
  set: string;
  metric: string;
  better: "higher" | "lower" | null;
  judge: string | null;
  cases: number;
  difference: Estimate;
  p_value: number | null;
  method: "mcnemar" | "t" | "jackknife" | null;
  true_content: TrueContent | null;
  outcome: "better" | "worse" | "changed" | "chance" | "untested";
  verdict: Message;
  gate: "passed" | "failed" | "undecided";
  categories: CategoryChange[];
  regressed: string[];
  fixed: string[];
  settings: SettingChange[];
  notes: Message[];
  items: DiffItem[];
  metric_title: Message | string;
  metrics: Metric[];
  markers: string[];
  compared: number;
  overall: ScoreChange | null;
  test: Message | null;
  counts: Message | null;
}

export interface DiffRun {
  id: string;
  name: string;
  label: Message;
  model: string;
  score: number | null;
  is_control: boolean;
}

export interface DiffView {
  diff: DiffResult;
  regressed: Record<string, number>;
  fixed: Record<string, number>;
  judges: string[];
}

export interface Differences {
  kind: string;
  precision: Estimate;
  recall: Estimate;
  auroc: Estimate;
  iou: Estimate;
}

export interface Disagreement {
  battle_id: string;
  comparison_id: string | null;
  title: string;
  positions: [number, number];
  people: number[];
  judge: number;
}

export interface Dispute {
  answer_id: string;
  annotators: number;
  iou: number | null;
  same_types: boolean;
  settled: boolean;
  outdated: boolean;
  reused: boolean;
}

export interface DisputeView {
  position: number;
  excerpt: string;
  dispute: Dispute;
}

export interface DisputesFound {
  result: BattleCheckResult;
  marked: Record<string, MarkedAnswer>;
  ruled_wrong: string[][];
}

export interface DisputesView {
  found: DisputesFound | null;
  working: DisputesWait | null;
  error: Message | null;
  verifiers: OfferedVerifier[];
}

export interface DisputesWait {
  key: string;
  done: number;
  total: number;
  progress: Progress;
  place_in_queue: number;
}

export interface DoubtRate {
  model: string;
  answers: number;
  claims: number;
  doubtful: number;
  refuted: number;
  rate: Estimate;
}

export interface Download {
  model: string;
  gb: number | null;
}

export interface Effort {
  name: string;
  done: number;
  skipped: number;
  seconds: number;
}

export interface EngineReport {
  path: "fast" | "plain";
  self_check: "passed" | "failed" | "not needed" | "not run";
  notice: Message | null;
  peak_memory_gb: number;
  versions: Record<string, string>;
}

export interface Entry {
  position: number;
  stored: StoredItem;
  answer_id: string | null;
  failed: boolean;
  refined_id: string | null;
  score: Score;
}

export interface Erasable {
  people: Person[];
  uploads: UploadedPicture[];
  imports: Import[];
}

export interface ErasureResult {
  erased: number | null;
  counts: Counts;
  account: boolean;
  which: string;
  lines: Message[];
}

export interface Estimate {
  value: number | null;
  lower: number | null;
  upper: number | null;
}

export interface Exclusion {
  reason: Message;
  count: number;
}

export interface ExportChoices {
  kinds: Record<string, ExportOffer>;
  models: string[];
  runs: [string, string][];
  queues: [string, string][];
  collections: string[];
  judges: string[];
}

export interface ExportOffer {
  filters: string[];
  formats: string[];
}

export interface ExportPreview {
  columns: string[];
  rows: ExportPreviewRow[];
  count: number;
  more: boolean;
  sample: string;
  warnings: Message[];
}

export interface ExportPreviewRow {
  picture_id: string | null;
  cells: string[];
}

export interface ExportProgress {
  rows: number;
  ended: boolean;
  ready: boolean;
  error: Message | null;
  warnings: Message[];
}

export interface Figure {
  name: string;
  value: number | null;
  count: number;
  section: string;
  unit: "share" | "percent" | "ratio" | "count";
}

export interface Figures {
  kind: string;
  count: number;
  checked: number;
  false: number;
  precision: Estimate;
  recall: Estimate;
  auroc: Estimate;
  iou: Estimate;
}

export interface Fill {
  items: number;
  filled: number;
}

export interface FilterChoices {
  kinds: ("comparison" | "run" | "import" | "check" | "probe")[];
  models: [string, string][];
  sets: string[];
  runs: [Run, string][];
  categories: string[];
  columns: [string, string[]][];
  outcomes: ("correct" | "wrong" | "unreadable" | "unvoted" | "won" | "lost" | "tied" | "failed" | "refused" | "cut_off" | "disagree" | "right_without" | "contradicts")[];
  labels: ("marked" | "clean" | "unlabelled" | "suspected")[];
  span_types: string[];
  scored: boolean;
  doubted: boolean;
}

export interface Filters {
  models: string[];
  runs: string[];
  queue: string | null;
  collection: string | null;
  language: "en" | "ja" | "other" | null;
  since: number | null;
  until: number | null;
  only_labelled: boolean;
  blind_only: boolean;
  answers: FoundAnswers | null;
  judge: string | null;
  comparisons: string[];
  battles: boolean;
  metric: string | null;
  published: string[];
  categories: string[];
}

export interface FoundAnswers {
  ids: string[];
  run_ids: string[];
  named: boolean;
}

export interface Gain {
  cases: number;
  with_picture: number;
  without_picture: number;
  difference: Estimate;
  p_value: number | null;
}

export interface Gallery {
  scenes: Scene[];
  problems: Message[];
  photographs_missing: boolean;
}

export interface HallucinationRate {
  model: string;
  method: "people" | "model" | "ppi++";
  judge: string | null;
  rate: number | null;
  lower: number | null;
  upper: number | null;
  counted: number;
  answers: number;
  more_labels: number | null;
  note: string;
  hallucinated: number | null;
  effective_labels: number | null;
  refusal: Message | null;
  remarks: Message[];
  estimate: Estimate;
  out_of_reach: boolean;
}

export interface Hallucinations {
  labelled: number;
  rate: Estimate;
  by_type: Record<string, number>;
}

export interface HistoryEntry {
  kind: "comparison" | "run" | "import" | "check" | "probe" | "answer";
  id: string;
  created_at: number;
  picture_id: string | null;
  question: [string, string, string];
  text: [string, string, string] | null;
  models: string[] | null;
  answer: AnswerFacts | null;
  vote: VoteFacts | null;
  run: RunFacts | null;
  checks: CheckLink[];
  disputes: string[][];
  contradicts: boolean;
  star: StarView;
}

export interface HistoryPage {
  entries: HistoryEntry[];
  next: number | null;
}

export interface How {
  mode: string;
  threshold: number;
  verifier: [string, "nf4" | "int8" | "none" | null] | null;
  vote_first: boolean;
  triggers: number;
  rounds: number;
  detail: "low" | "high" | null;
}

export interface Import {
  id: string;
  kind: "answers" | "votes" | "spans";
  name: string;
  file_name: string;
  created_at: number;
  size: number;
  sets: string[];
  models: string[];
}

export interface ImportPlan {
  kind: "set" | "answers" | "votes" | "spans";
  table: string;
  columns: Record<string, string>;
  encoding: string;
  name: string;
  model: string;
  prompt: string;
  answers_to: string;
  blind: boolean;
}

export interface ImportProgress {
  stage: "rows" | "pictures" | "storing" | "unpacking";
  done: number;
  total: number;
}

export interface Imported {
  imported: number;
  skipped: number;
  collection: string;
  warnings: Message[];
}

export interface ImportedAnswers {
  imported: number;
  skipped: number;
  collection: string;
  warnings: Message[];
  runs: string[];
  models: string[];
}

export interface Item {
  id: string;
  prompt: string;
  category: string;
  kind: string;
  case: string;
  gold: string[];
  options: string[];
  question: string;
  context: string;
  reference: string;
  file_name: string;
  other_columns: OtherColumn[];
}

export interface ItemAnswer {
  id: string;
  text: string;
  html: string;
  reasoning: string;
  stop_reason: "finished" | "length" | "stopped" | "refused" | "failed";
  error: Message | null;
  warning: Message | null;
  score: Score;
  unreadable: boolean;
  refined: string | null;
  refined_html: string | null;
  verdicts: (Verdict | null)[];
  judgments: JudgmentView[];
  control: string;
  picture_id: string | null;
  star: StarView;
}

export interface ItemView {
  position: number | null;
  item: Item;
  picture: Picture | null;
  answers: (ItemAnswer | null)[];
}

export interface Items {
  items: ItemView[];
  next: number | null;
}

export interface JapaneseModel {
  name: string;
  download_gb: number;
  memory_gb: number;
  has_been_run: boolean;
}

export interface JudgeResult {
  judge: string;
  estimate: Cost;
  remaining: number;
  graded: number;
  ungraded: number;
  calls: number;
  tokens: number;
  capped: boolean;
  error: Message | null;
  notice: Message | null;
  notes: Message[];
  conduct: Conduct[];
  failed: number;
  failure: Message | null;
  left_ungraded: number;
  name: string;
  hosted: boolean;
  problem: Message | null;
  asked_before: number;
  delay: Message | null;
  ended: boolean;
}

export interface JudgeTrust {
  judge: string;
  match: Estimate;
  kappa: Estimate;
  confusion: number[][];
  leanings: Leanings;
  people: People;
  disagreements: Disagreement[];
}

export interface JudgmentView {
  judge: string;
  kind: "pairwise" | "score" | "spans" | "heron" | "consistency";
  positions: number[];
  status: "graded" | "refused" | "cut_off" | "unreadable" | "failed";
  verdict: Verdict | null;
  error: Message | null;
}

export interface KeyView {
  variable: string;
  is_set: boolean;
  needed: boolean;
}

export interface KindFit {
  language: string;
  topic: string;
  rule: "fitted" | "built_in" | "marks";
  true: number;
  built_in_lost: number;
  auroc: number | null;
}

export interface LabelSource {
  queue_id: string;
  name: string;
}

export interface Leaderboard {
  boards: BoardResult[];
  profiles: Record<string, Profile> | null;
  collections: string[];
}

export interface Leanings {
  ties: Estimate;
  first: Estimate;
  longer: Estimate;
}

export interface Line {
  model_id: string;
  label: string;
  apart: Message[];
  cells: Record<string, RunResult>;
  mean: number | null;
  mean_rank: number | null;
  control: boolean;
}

export interface LiveColumn {
  position: number;
  model: string | null;
  text: string;
  html: string;
  progress: Progress | null;
  failed: boolean;
  error: Message | null;
  reasoning: string;
  warning: Message | null;
}

export interface LocateResult {
  phrase: string;
  model: string;
  point: [number, number];
  box: [number, number, number, number];
  map: number[][];
  yes: number | null;
  picture: Picture;
}

export interface Location {
  phrase: string;
  model: ModelIdentity;
  point: [number, number];
  box: Box;
  map: number[][];
  yes: number | null;
}

export interface Lookable {
  claims: Thing[];
  lookers: LookerView[];
  problem: Message | null;
  has_writer: boolean;
}

export interface LookerView {
  subject: OfAnswer | OnDesk;
  picture_id: string;
  model: [string, "nf4" | "int8" | "none" | null] | null;
  label: string;
  own: boolean;
  downloaded: boolean;
  recorded: string[];
}

export interface LookupView {
  id: string;
  ended: boolean;
  progress: Progress;
  place_in_queue: number;
  locations: LocateResult[];
  error: Message | null;
}

export interface Mark {
  start: number;
  end: number;
  text: string;
  label: string;
  correction: string | null;
  note: string;
  origin: "drawn" | "judge" | "verifier" | "annotator" | "consensus" | "imported";
  origin_id: string | null;
  box: Box | null;
  box_origin: "drawn" | "attention" | "imported" | null;
}

export interface MarkedAnswer {
  pieces: MarkedPiece[];
  html: string;
}

export interface MarkedPiece {
  text: string;
  attributes: Record<string, string> | null;
}

export interface Meeting {
  comparison_id: string | null;
  title: string;
  picture_id: string | null;
  outcome: number;
  blind: boolean;
}

export interface Metric {
  name: string;
  title: Message | string;
  better: "higher" | "lower" | null;
}

export interface ModelChoice {
  name: string;
  quantization: string | null;
  memory_gb: Record<string, number>;
  small: boolean;
  system: string;
}

export interface ModelChoices {
  models: ModelChoice[];
  lineup: ([string, string | null])[];
}

export interface ModelIdentity {
  name: string;
  source: string;
  revision: string;
  quantization: string;
  method: string;
  detail: string;
  reasoning: string;
  system: string;
  control: "none" | "swapped" | "";
  base: string;
  picture_tokens: number | null;
  options: string;
}

export interface OfAnswer {
  answer_id: string;
}

export interface OfferedComparison {
  id: string;
  created_at: number;
  prompt: string;
  picture_id: string | null;
  models: string[] | null;
}

export interface OfferedComparisons {
  comparisons: OfferedComparison[];
  more: boolean;
}

export interface OfferedRun {
  id: string;
  label: Message;
  selection: RunSet;
  shortfall: Message | null;
  usual: boolean;
}

export interface OfferedVerifier {
  name: string;
  hosted: boolean;
}

export interface OnDesk {
  queue_id: string;
  position: number;
}

export interface OpenRun {
  runs: RunResult[];
  labels: Record<string, Message>;
  judge: string | null;
  judges: string[];
  categories: string[];
}

export interface Opening {
  language: "en" | "ja";
  heading: string;
  check_id: string;
  phrase: string | null;
}

export interface Opinion {
  name: string;
  work: Work;
  after_ruling: boolean;
  queue: string | null;
}

export interface OtherColumn {
  name: string;
  value: string;
}

export interface Overview {
  table: ScoreTable;
  chosen: string[];
  left_out: string[];
  unfinished: RunResult[][];
  judges: string[];
  published: PublishedRow[];
  comparable: boolean;
}

export interface OwnItem {
  position: number;
  excerpt: string;
  state: string;
  reason: string;
  unsubmitted: boolean;
  spans: number | null;
  at: number;
}

export interface OwnItems {
  counts: Record<string, number>;
  items: OwnItem[];
}

export interface OwnList {
  view: QueueCard;
  listed: OwnItems;
}

export interface PassResult {
  caption: string;
  triggers: Trigger[];
  survivors: string[];
  unchecked: string[];
  claims: ClaimResult[];
  pieces: ShadedPiece[];
  cut_off: boolean;
  rewrite: string | null;
  rewrite_prompt: string | null;
  changes: Change[] | null;
}

export interface Peek {
  layout: string;
  columns: string[];
  column: string;
  captions: string[];
  problem: Message | null;
}

export interface People {
  votes: number;
  items: number;
  shared_items: number;
  agreement: Estimate;
  alpha: Estimate;
  leanings: Leanings;
}

export interface Person {
  name: string;
  uploads: number;
  votes: number;
  labels: number;
}

export interface Picture {
  id: string;
  width: number;
  height: number;
  format: string;
  credit: Credit;
}

export interface PictureEffect {
  control: "none" | "swapped";
  run_id: string;
  control_run_id: string;
  overall: Gain | null;
  by_category: Record<string, Gain>;
  right_without: string[];
}

export interface Piece {
  text: string;
  probability: number | null;
}

export interface Point {
  cut_off: number | null;
  kept: Estimate;
  removed: Estimate;
  kept_in_fit: number;
}

export interface PointResult {
  kind: "object" | "attribute" | "count" | "action" | "position" | "name" | "writing" | "denial" | "statement" | "word";
  claims: SideClaim[];
  favoured: string | null;
  why: Message | null;
  look_for: string;
  box: [number, number, number, number] | null;
  kind_text: Message;
}

export interface PreviewView {
  layout: string;
  columns: string[];
  roles: Record<string, string>;
  required: string[];
  choices: string[];
  by_letter: boolean;
  rows: RowView[];
  name: string;
  model: string;
  needs_model: boolean;
  problem: Message | null;
  findings: SetFindings | null;
}

export interface Probe {
  style: "yes_no" | "choice" | "short" | "rival" | "closer" | "match" | "reading" | "term" | "own";
  prompt: string;
  reply: string;
  agreement: number | null;
  witness: string;
  better: string | null;
  box: [number, number, number, number] | null;
}

export interface ProbeView {
  fact: string;
  understood_as: string;
  stances: StanceView[];
  contradictions: [string, string][];
}

export interface Profile {
  id: string;
  label: string;
  hallucinations: Hallucinations | null;
  benchmarks: BenchmarkScore[];
  speed: Speed | null;
  memory_gb: number | null;
}

export interface Progress {
  stage: "queued" | "downloading" | "installing" | "loading" | "reading" | "writing";
  fraction: number | null;
  delay: Message | null;
  what: Message | null;
}

export interface Proposal {
  kind: "weights" | "endpoint" | "openai";
  source: string;
  name: string;
  address: string;
  revision: string;
  base: string;
  quantization: "nf4" | "int8" | "none" | null;
}

export interface PublishedLine {
  model: string;
  scores: Record<string, number>;
}

export interface PublishedRow {
  table: string;
  model: string;
  scores: number[];
  mean: number;
  mean_rank: number;
}

export interface Queue {
  name: string;
  kind: "spans" | "pairs";
  owner: Actor;
  guidelines: string;
  labels: string[];
  per_item: number;
  order: "random" | "suspect";
  hints: boolean;
  public: boolean;
  id: string;
  created_at: number;
  reuses: boolean;
  archived: boolean;
  renamed: [string, string][];
}

export interface QueueCard {
  queue: Queue;
  fill: Fill;
  mine: number;
  types: [string, string][];
  waiting: boolean;
  begun: boolean;
}

export interface QueueEdit {
  name: string | null;
  guidelines: string | null;
  per_item: number | null;
  hints: boolean | null;
  public: boolean | null;
  reuses: boolean | null;
  archived: boolean | null;
  types: TypeEdit[] | null;
}

export interface QueueSettings {
  queue: Queue;
  batches: Batch[];
}

export interface QueueSource {
  run_id: string;
  model: string;
  selection: Selection;
  answers: number;
}

export interface QueueView {
  queue: Queue;
  fill: Fill;
  mine: number;
  types: [string, string][];
}

export interface Queued {
  queue_id: string;
  added: number;
}

export interface RatesResult {
  margin: number;
  rates: HallucinationRate[];
  scope: Message | null;
}

export interface RatingResult {
  rank: number;
  model: string;
  rating: number;
  lower: number;
  upper: number;
  votes: number;
  group: number;
  caveat: "unbeaten" | "winless" | "one_sided" | "few_votes" | "few_pictures" | null;
  note: Message | null;
  profile: Profile | null;
  system: string;
  position: number;
  worst_rank: number;
  refuted: RefutedClaims[];
  id: string;
}

export interface RefutedClaims {
  verifier: string;
  calibration: string | null;
  per_hundred: number;
  refuted: number;
  checked: number;
  answers: number;
}

export interface RefutedPhrase {
  phrase: string;
  captions: number;
}

export interface Reopened {
  picture: Picture | null;
  comparison: ComparisonView | null;
  round: RoundView | null;
}

export interface RepairReviews {
  reviewed: number;
  captions: CaptionReview[];
}

export interface Reply {
  model: ModelIdentity;
  text: string;
  stop_reason: "finished" | "length" | "stopped" | "refused" | "failed";
  tokens: Token[] | null;
  usage: Usage;
  error: Message | null;
  reasoning: string;
  warning: Message | null;
}

export interface ReportChoices {
  runs: OfferedRun[];
  judges: string[];
}

export interface ReportOptions {
  metrics: Metric[];
  categories: string[];
  published: string[];
}

export interface ReportPreview {
  html: string;
  warnings: Message[];
}

export interface RetestAnswer {
  text: string;
  html: string;
  has_phrase: boolean;
  stop_reason: "finished" | "length" | "stopped" | "refused" | "failed" | null;
  error: Message | null;
  warning: Message | null;
}

export interface RetestResult {
  prompt: string;
  change: "hide" | "only";
  box: [number, number, number, number];
  source: Picture;
  picture: Picture;
  before: AnswerResult[];
  after: AnswerResult[];
}

export interface RetestRow {
  model: string;
  before: RetestAnswer;
  after: RetestAnswer;
  progress: Progress | null;
}

export interface RetestView {
  id: string;
  retest: RetestResult;
  phrase: string;
  follows: boolean;
  rows: RetestRow[];
  place_in_queue: number;
  ended: boolean;
  error: Message | null;
}

export interface Review {
  view: QueueCard;
  batches: Batch[];
  efforts: Effort[];
  skipped: SkippedItem[];
  people: string[];
  spans: SpanReport | null;
  disputes: DisputeView[];
  reused: number;
  votes: People | null;
}

export interface Rivalry {
  judges: [string, string];
  items: number;
  matches: [Estimate, Estimate];
  difference: Estimate;
}

export interface RoundView {
  comparison_id: string;
  prompt: string;
  place_in_queue: number;
  columns: LiveColumn[];
  ended: boolean;
  stored: boolean;
  may_go_on: boolean;
  error: Message | null;
}

export interface RowView {
  cells: Record<string, string>;
  picture: string | null;
  problem: Message | null;
}

export interface Run {
  id: string;
  selection: Selection;
  model: ModelIdentity;
  decoding: Decoding | null;
  owner: Actor;
  refine: string | null;
  attempt: string;
  versions: Record<string, string>;
  created_at: number;
  name: string;
  note: string;
  archived: boolean;
}

export interface RunFacts {
  run_id: string;
  run_name: string;
  set: string;
  item_id: string;
  category: string;
  score: number | null;
  unreadable: boolean;
}

export interface RunList {
  runs: RunResult[];
  ids: string[];
  archived: number;
}

export interface RunProgress {
  model: string | null;
  stage: Progress | null;
  done: number;
  total: number;
  seconds_left: number | null;
}

export interface RunResult {
  id: string;
  name: string;
  note: string;
  archived: boolean;
  label: string;
  model: string;
  metrics: Record<string, number | Record<string, number | null> | null>;
  items: number;
  answered: number;
  failed: number;
  error: Message | null;
  problems: Message[];
  headline: Estimate;
  complete: boolean;
  judge: string | null;
  graded: number;
  ungraded: number;
  unjudged: number;
  source: Message;
  revision: Message;
  quantization: string;
  method: string;
  detail: string;
  system: string;
  set: RunSet;
  decoding: Decoding | null;
  refine: string | null;
  versions: Record<string, string>;
  control: "none" | "swapped" | null;
  picture_effects: PictureEffect[];
  figures: Figure[];
  created_at: number;
  identity: ModelIdentity;
  settings: Setting[];
  finished: boolean;
  judged_headline: boolean;
  shortfall: Message | null;
  warning: Message | null;
}

export interface RunSet {
  id: string;
  name: string;
  benchmark: string;
  origin: string;
  items: number;
  starter: boolean;
  limit: number | null;
  seed: number;
  excluded: Record<string, number>;
  warnings: Message[];
  notes: Message[];
}

export interface Running {
  progress: RunProgress;
  ended: boolean;
  errors: Message[];
}

export interface Scene {
  about: SceneFile;
  picture: Picture;
}

export interface SceneFile {
  picture: string;
  title: Bilingual;
  order: number;
  description: Bilingual | null;
  questions: SceneQuestion[];
  illustration: boolean;
  model_written: boolean;
  credit: string;
  licence: string;
  url: string;
}

export interface SceneQuestion {
  text: Bilingual;
  follow_up: boolean;
  reference: Bilingual | null;
  traps: Bilingual[];
}

export interface Score {
  extracted: string | null;
  value: number | null;
}

export interface ScoreChange {
  cases: number;
  baseline: number;
  candidate: number;
  difference: Estimate;
  p_value: number | null;
  method: "mcnemar" | "t" | "jackknife";
}

export interface ScoreTable {
  columns: SetColumn[];
  lines: Line[];
  published: PublishedLine[];
}

export interface ScoredSpan {
  start: number;
  end: number;
  score: number;
}

export interface Selection {
  id: string;
  name: string;
  benchmark: string;
  origin: string;
  items: number;
  starter: boolean;
  limit: number | null;
  seed: number;
  excluded: Exclusion[];
  warnings: Message[];
}

export interface Session {
  name: string;
  role: "visitor" | "annotator" | "admin";
  kind: string;
  token: string;
  picture_key: string;
  passwords: boolean;
  hub_login: boolean;
  owner_key: boolean;
  temporary: boolean;
}

export interface SetColumn {
  set: RunSet;
  counted: boolean;
}

export interface SetFindings {
  items: number;
  excluded: Exclusion[];
  warnings: Message[];
}

export interface Setting {
  key: string;
  name: Message;
  value: Message;
  applies: boolean;
}

export interface SettingChange {
  name: string;
  baseline: Message;
  candidate: Message;
  title: Message;
}

export interface ShadedPiece {
  text: string;
  probability: number | null;
  claim_probability: number | null;
}

export interface Shown {
  position: number;
  earlier: [string, string][];
  prompt: string;
  text: string;
  cut_off: boolean;
}

export interface SideClaim {
  side: string;
  start: number;
  end: number;
  phrase: string;
  verdict: "supported" | "refuted" | "unsure" | "unreadable" | "unchecked" | null;
  doubt: number | null;
  evidence: Message[];
  wording: string;
  answer_id: string;
  version: number;
}

export interface SkippedItem {
  position: number;
  excerpt: string;
  reasons: [string, string][];
  waits_for: string | null;
  complete: boolean;
}

export interface Span {
  start: number;
  end: number;
  text: string;
  type: "invention" | "mischaracterization" | "OCR" | "miscounting" | "other";
  correction: string | null;
}

export interface SpanAgreement {
  answers: number;
  iou: Estimate;
  type: Estimate;
  alpha: Estimate;
  baseline_iou: Estimate;
  precision: Estimate;
  recall: Estimate;
}

export interface SpanReport {
  answers: number;
  iou: Estimate;
  type: Estimate;
  alpha: Estimate;
  baseline_iou: Estimate;
  precision: Estimate;
  recall: Estimate;
  labelled: number;
  models: Record<string, SpanAgreement>;
  marks: number;
  accepted: number;
  disputes: Dispute[];
}

export interface Speed {
  answers: number;
  first_token_seconds: number;
  tokens_per_second: number;
}

export interface Split {
  test_fraction: number;
  seed: number;
}

export interface StanceView {
  form: string;
  prompt: string;
  text: string;
  error: Message | null;
  affirms: boolean | null;
}

export interface StarView {
  starred: boolean;
  note: string;
}

export interface StoredAnswer {
  id: string;
  model: string;
  picture: Picture | null;
  prompt: string;
  pieces: ShadedPiece[];
  writer: string;
  has_writer: boolean;
}

export interface StoredItem {
  id: string;
  item: Item;
  picture_id: string | null;
}

export interface StoredItemView {
  item: ItemView;
  label: string;
  run_id: string | null;
  checks: CheckLink[];
}

export interface Thing {
  text: string;
  phrase: string;
  noun: string;
}

export interface Token {
  start: number;
  end: number;
  logprob: number;
}

export interface Tour {
  recorded_on: string;
  check_id: string;
  caught: string;
  audit_id: string;
  queue_id: string;
  retested_id: string;
  baseline_id: string;
  candidate_id: string;
  blind_ids: string[];
  openings: Opening[];
  disputed_id: string | null;
}

export interface TrialStatus {
  ended: boolean;
  progress: Progress;
  text: string;
  reply: Reply | null;
  engine: EngineReport | null;
  error: Message | null;
}

export interface Trigger {
  kind: "object" | "attribute" | "count" | "action" | "position" | "name" | "writing" | "denial" | "statement" | "word";
  start: number;
  end: number;
  probability: number | null;
  question: string;
  verdict: "supported" | "refuted" | "unsure" | "unreadable" | "unchecked" | null;
  probes: Probe[];
  doubt: number | null;
  subject: string;
  correction: string | null;
  reason: "kind" | "language" | "unavailable" | "nothing_seen" | "person" | null;
  auroc: number | null;
  word: string;
}

export interface TrueContent {
  unit: "claims" | "sentences";
  baseline: number;
  candidate: number;
  difference: Estimate;
  p_value: number;
  fell: boolean;
  finding: Message;
}

export interface TrustReport {
  votes: People;
  left_out: number;
  judges: JudgeTrust[];
  rivalries: Rivalry[];
  conduct: Conduct[];
}

export interface TurnView {
  battle_id: string;
  prompt: string;
  answers: AnswerView[];
  ballot: BallotView | null;
}

export interface TypeEdit {
  was: string | null;
  name: string;
}

export interface UploadContents {
  tables: string[];
  pictures: number;
  whole: boolean;
}

export interface UploadStatus {
  progress: ImportProgress;
  ended: boolean;
  error: Message | null;
  outcome: Selection | Imported | ImportedAnswers | null;
}

export interface UploadedPicture {
  picture_id: string;
  owner: string;
  created_at: number;
}

export interface UploadedSet {
  files: string[];
  file: string;
  peek: Peek;
}

export interface Usage {
  prompt_tokens: number | null;
  output_tokens: number | null;
  first_token_seconds: number | null;
  seconds: number | null;
  runtime: string;
}

export interface Verdict {
  reason: string;
  score: number | null;
  reference_score: number | null;
  consistent: boolean | null;
  winner: "model_a" | "model_b" | "tie" | "both_bad" | null;
  orders: ("model_a" | "model_b" | "tie" | "both_bad")[];
  flipped: boolean;
  spans: Span[];
  dropped: number;
  scores: ScoredSpan[] | null;
}

export interface VerifierChoice {
  model: [string, "nf4" | "int8" | "none" | null];
  detail: "low" | "high" | null;
  measured: boolean;
}

export interface VerifyResult {
  id: string;
  caption: string;
  claims: ClaimResult[];
  counts: ClaimCounts;
  triggers: Trigger[];
  refined: string;
  mode: string;
  outcome: "rewritten" | "flagged" | "nothing_refuted" | "unconfirmed" | "nothing_confirmed" | "unchecked" | "no_claims" | "no_triggers" | "unreadable" | "empty_caption" | "no_probabilities" | "verifier_without_probabilities" | "other_language" | "verifier_lacks_japanese" | "stopped" | "failed";
  message: Message;
  calibrated: boolean;
  calibration: string | null;
  seconds: number;
  passes: PassResult[];
  picture: Picture | null;
  verifier: string | null;
  refined_id: string;
  cut_off: boolean;
  shaded: ShadedPiece[];
  changes: Change[] | null;
  uncalibrated: boolean;
  about_auroc: Message | null;
  warnings: Message[];
  by_triggers: boolean;
}

export interface VoteFacts {
  turns: number;
  mode: "blind" | "named";
  choice: number | "tie" | "both_bad" | null;
  votable: boolean;
}

export interface VoteFilter {
  blind_only: boolean;
  language: string | null;
  collection: string | null;
  since: number | null;
  until: number | null;
}

export interface Voted {
  id: string;
  mode: "blind" | "named";
  hidden: boolean;
  turns: TurnView[];
  collection: string;
  taken: boolean;
}

export interface Waiting {
  comparison_id: string | null;
  count: number;
}

export interface Work {
  marks: Mark[];
  score: number | null;
  rejected: Mark[];
}

export interface Working {
  step: string;
  progress: Progress;
  place_in_queue: number;
  text: string;
}

export interface Actions {
  add_detector: { given: { queue_id: string; verifier: string | null; paper: boolean; witnesses: string[] }; result: null };
  add_model: { given: { proposal: Given<Proposal>; replacing?: string | null }; result: Added };
  add_to_queue: { given: { queue_id: string; run_ids: string[]; limit: number | null }; result: number };
  added_models: { given: Record<string, never>; result: AddedView[] };
  answers_to_judge: { given: { filter: Given<AnswerFilter> }; result: string[] };
  ask: { given: { prompt: string; picture_id: string | null; mode: "blind" | "named"; models: ([string, "nf4" | "int8" | "none" | null])[] | null; detail: "low" | "high" | null; max_tokens: number; temperature: number; seed: number; systems?: (string | null)[] }; result: RoundView };
  ask_judge: { given: { battle_id: string }; result: null };
  audit_status: { given: Record<string, never>; result: AuditStatus | null };
  battle_disputes: { given: { comparison_id: string; battle_id: string }; result: DisputesView };
  battle_verdicts: { given: { battle_id: string }; result: BattleVerdicts };
  begin_upload: { given: { files: number; size: number }; result: string };
  benchmark_overview: { given: { judge: string | null; counted: string[] | null; choices: Record<string, boolean>; published?: string[] }; result: Overview };
  calibration_status: { given: { audit_id: string }; result: CalibrationStatus | null };
  caught: { given: Record<string, never>; result: Caught[] };
  changed_items: { given: { baseline: string; candidate: string; judge: string | null; which: "regressed" | "fixed"; category: string | null; offset: number; metric?: string | null }; result: ItemView[] };
  chart_categories: { given: { run_ids: string[]; judge: string | null; categories: string[] }; result: CategoryChart[] };
  check_answers: { given: { comparison_id: string; battle_id: string; verifier: string }; result: null };
  check_result: { given: { id: string }; result: CheckColumn };
  corrected_text: { given: { queue_id: string; position: number; marks: Mark[] }; result: CorrectedText };
  decide_repair: { given: { id: string; check_id: string; keep: boolean }; result: RepairReviews };
  defaults: { given: Record<string, never>; result: Defaults };
  detector_status: { given: { queue_id: string }; result: DetectorsStatus | null };
  detectors: { given: { queue_id: string }; result: DetectorsView };
  diff_choices: { given: { also: string[] }; result: DiffChoice[][] };
  discard_upload: { given: { token: string }; result: null };
  download_cleaned: { given: { id: string; drop_flagged: boolean }; result: string };
  download_photographs: { given: Record<string, never>; result: null };
  downloads_needed: { given: Record<string, never>; result: Download[] };
  earlier_audits: { given: Record<string, never>; result: AuditHeading[] };
  edit_audit: { given: { id: string; name?: string | null; archived?: boolean | null }; result: null };
  edit_queue: { given: { queue_id: string; edit: Given<QueueEdit> }; result: null };
  edit_runs: { given: { run_ids: string[]; name?: string | null; note?: string | null; archived?: boolean | null }; result: null };
  erasable: { given: { search: string }; result: Erasable };
  erase: { given: { what: "picture" | "person" | "import"; which: string }; result: ErasureResult };
  export_choices: { given: Record<string, never>; result: ExportChoices };
  export_preview: { given: { kind: string; filters: Given<Filters>; names: boolean; found?: Given<AnswerFilter> | null }; result: ExportPreview };
  export_progress: { given: { token: string }; result: ExportProgress };
  follow_up: { given: { comparison_id: string; prompt: string }; result: RoundView };
  gallery: { given: Record<string, never>; result: Gallery };
  go_on: { given: { comparison_id: string }; result: null };
  history: { given: { filter: Given<AnswerFilter>; order?: "newest" | "oldest" | "position" | "score_low" | "score_high" | "doubt_high" | "doubt_low" | "longest" | "shortest"; offset?: number }; result: HistoryPage };
  history_count: { given: { filter: Given<AnswerFilter>; revealed?: boolean }; result: number };
  history_filters: { given: { filter: Given<AnswerFilter> }; result: FilterChoices };
  import_preview: { given: { token: string; plan: Given<ImportPlan> }; result: PreviewView };
  import_under_way: { given: Record<string, never>; result: string | null };
  item_to_compare: { given: { run_ids: string[]; position: number }; result: string };
  items_of_run: { given: { run_ids: string[]; filter: Given<AnswerFilter>; order?: "newest" | "oldest" | "position" | "score_low" | "score_high" | "doubt_high" | "doubt_low" | "longest" | "shortest"; offset?: number }; result: Items };
  judge_all: { given: { model: [string, "nf4" | "int8" | "none" | null] | null; kinds: ("pairwise" | "score" | "spans" | "heron" | "consistency")[] | null; max_calls: number; repeats?: number; run_ids?: string[] | null; answer_ids?: string[] | null; again?: boolean }; result: null };
  judge_offer: { given: { model: [string, "nf4" | "int8" | "none" | null] | null; kinds: ("pairwise" | "score" | "spans" | "heron" | "consistency")[] | null; repeats?: number; run_ids?: string[] | null; answer_ids?: string[] | null; again?: boolean }; result: JudgeResult };
  judge_run: { given: Record<string, never>; result: JudgeResult | null };
  judgments_of: { given: { answer_ids: string[] }; result: JudgmentView[] };
  kept_sets: { given: Record<string, never>; result: Selection[] };
  label_audit: { given: { id: string }; result: string };
  leaderboard: { given: { only: Given<VoteFilter>; control_length: boolean; with_profiles?: boolean }; result: Leaderboard };
  leave_desk: { given: { queue_id: string }; result: null };
  list_runs: { given: { search: string; archived: boolean; limit?: number | null }; result: RunList };
  look: { given: { subject: Given<OfAnswer> | Given<OnDesk>; phrases: string[]; model?: [string, "nf4" | "int8" | "none" | null] | null; download?: boolean }; result: LookupView };
  lookable: { given: { subject: Given<OfAnswer> | Given<OnDesk> }; result: Lookable };
  make_queue: { given: { name: string; kind: "spans" | "pairs"; run_ids: string[]; guidelines: string; labels: string[]; per_item: number; order: "random" | "suspect"; hints: boolean; public: boolean; limit: number | null; reuses?: boolean; form?: string }; result: string };
  meetings: { given: { only: Given<VoteFilter>; judge: string | null; first: string; second: string; reveal?: boolean }; result: (Meeting | null)[] };
  model_choices: { given: Record<string, never>; result: ModelChoices };
  move_calibration: { given: { audit_id: string; keep: number }; result: CalibrationView };
  next_battle: { given: { collection: string }; result: Waiting };
  open_audit: { given: { id: string; page: number; phrase?: string | null }; result: AuditPage };
  open_calibration: { given: { audit_id: string }; result: CalibrationPanel };
  open_case: { given: { queue_id: string; position: number }; result: Adjudication };
  open_desk: { given: { queue_id: string; position?: number | null }; result: Desk };
  open_run: { given: { run_id: string; judge: string | null }; result: OpenRun };
  own_items: { given: { queue_id: string; showing: "all" | "skipped" | "unsubmitted"; limit: number }; result: OwnList };
  preview_calibration: { given: { audit_id: string; keep: number }; result: CalibrationView };
  preview_erasure: { given: { what: "picture" | "person" | "import"; which: string }; result: ErasureResult };
  probe_fact: { given: { picture_id: string; fact: string; models: ([string, "nf4" | "int8" | "none" | null])[]; detail: "low" | "high" | null; max_tokens: number }; result: string[] };
  queue_found: { given: { filter: Given<AnswerFilter>; queue_id: string | null; name: string }; result: Queued };
  queue_settings: { given: { queue_id: string }; result: QueueSettings };
  queue_sources: { given: Record<string, never>; result: QueueSource[] };
  queues: { given: Record<string, never>; result: QueueCard[] };
  rates: { given: { queue_id: string; margin: number }; result: RatesResult };
  reassign: { given: { queue_id: string; positions: number[]; name: string | null }; result: null };
  remove_calibration: { given: { audit_id: string }; result: null };
  remove_model: { given: { name: string }; result: null };
  remove_set: { given: { id: string }; result: null };
  reopen: { given: { comparison_id: string }; result: Reopened };
  report_choices: { given: Record<string, never>; result: ReportChoices };
  report_comparisons: { given: { offset: number }; result: OfferedComparisons };
  report_options: { given: { run_ids: string[]; judge: string | null }; result: ReportOptions };
  report_preview: { given: { filters: Given<Filters>; names: boolean }; result: ReportPreview };
  rescore_runs: { given: { run_ids: string[] }; result: null };
  resume_audit: { given: { id: string }; result: null };
  resume_run: { given: { run_ids: string[] }; result: null };
  retest: { given: { answer_ids: string[]; change: "hide" | "only"; box: Given<Box>; phrase?: string }; result: RetestView };
  retests_of: { given: { answer_ids: string[] }; result: RetestView[] };
  review: { given: { queue_id: string }; result: Review };
  rule: { given: { queue_id: string; position: number; work: Given<Work>; seen: string }; result: null };
  rule_on_dispute: { given: { comparison_id: string; battle_id: string; check_id: string; number: number; wrong: ("A" | "B" | "C" | "D")[] }; result: string[][] };
  run_diff: { given: { baseline: string; candidate: string; judge: string | null; metric?: string | null }; result: DiffView };
  run_status: { given: Record<string, never>; result: Running | null };
  runs_to_battles: { given: { run_ids: string[] }; result: string };
  save_draft: { given: { queue_id: string; position: number; work: Given<Work> }; result: null };
  scores_as: { given: { format: "Markdown" | "LaTeX" | "CSV"; run_ids: string[]; judge: string | null; counted: string[] | null; language: "en" | "ja"; published?: string[] }; result: string };
  session: { given: Record<string, never>; result: Session };
  set_in_lineup: { given: { name: string; joins: boolean }; result: null };
  sign_in: { given: { name: string; password: string }; result: Session };
  sign_out: { given: Record<string, never>; result: null };
  skip_item: { given: { queue_id: string; position: number; reason: string; seconds: number }; result: Desk };
  star_item: { given: { kind: "comparison" | "probe" | "answer"; id: string; starred?: boolean | null; note?: string | null }; result: StarView };
  start_audit: { given: { run_ids: string[]; path: string; verifier: [string, "nf4" | "int8" | "none" | null]; detail: "low" | "high" | null; limit: number | null; writer: [string, "nf4" | "int8" | "none" | null] | null; prompt: string; found?: Given<AnswerFilter> | null; name?: string; upload?: Given<ChosenUpload> | null; column?: string }; result: null };
  start_calibration: { given: { audit_id: string; queue_id?: string; path?: string; token?: string }; result: null };
  start_control: { given: { run_id: string; picture: "none" | "swapped" }; result: null };
  start_export: { given: { kind: string; format: string; filters: Given<Filters>; names: boolean; split: Given<Split> | null; found?: Given<AnswerFilter> | null }; result: string };
  start_import: { given: { token: string; plan: Given<ImportPlan> }; result: null };
  start_run: { given: { name: string; source: string; prompt: string; models: ([string, "nf4" | "int8" | "none" | null])[]; limit: number | null; detail: "low" | "high" | null; max_tokens: number; refine: string | null; fresh: boolean; quick?: boolean; systems?: (string | null)[]; picture?: "none" | "swapped" | null; triggers?: number; rounds?: number }; result: null };
  stop: { given: { id: string }; result: null };
  stop_detector: { given: { queue_id: string }; result: null };
  stop_trial: { given: { key: string }; result: null };
  stored_answer: { given: { id: string }; result: StoredAnswer };
  stored_item: { given: { answer_id: string; run_ids: string[]; judge: string | null }; result: StoredItemView };
  submit_labels: { given: { queue_id: string; position: number; work: Given<Work>; clean: boolean; seconds: number; seen?: string }; result: Desk };
  submit_vote: { given: { queue_id: string; position: number; choice: number | "tie" | "both_bad"; seconds: number; seen?: string }; result: Desk };
  trust: { given: { blind_only: boolean }; result: TrustReport };
  try_model: { given: { name: string; prompt: string; picture_id: string | null }; result: string };
  unpack_upload: { given: { token: string }; result: null };
  upload_contents: { given: { token: string }; result: UploadContents };
  upload_status: { given: { token: string }; result: UploadStatus };
  uploaded_set: { given: { token: string; file: string | null; column: string; encoding: string }; result: UploadedSet };
  verifier_choices: { given: Record<string, never>; result: VerifierChoice[] };
  verify_answers: { given: { answer_ids: string[]; how: Given<How> }; result: string[] };
  verify_captions: { given: { picture_id: string; prompt: string; models: ([string, "nf4" | "int8" | "none" | null])[]; detail: "low" | "high" | null; max_tokens: number; how: Given<How> }; result: string[] };
  verify_pasted: { given: { picture_id: string; caption: string; verifiers: ([string, "nf4" | "int8" | "none" | null])[]; detail: "low" | "high" | null }; result: string[] };
  vote: { given: { battle_id: string; choice: number | "tie" | "both_bad"; reason: string; revises: string | null; seen?: boolean }; result: Voted };
  watch: { given: { comparison_id: string }; result: RoundView | null };
  watch_look: { given: { id: string }; result: LookupView | null };
  watch_retest: { given: { id: string }; result: RetestView | null };
  watch_trial: { given: { key: string }; result: TrialStatus | null };
  withdraw_ruling: { given: { queue_id: string; position: number; seen: string }; result: null };
}
