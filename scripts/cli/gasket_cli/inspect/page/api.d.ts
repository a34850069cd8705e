// What the server of `gasket inspect` answers. Every route is a GET.
//
// The printed link is http://127.0.0.1:PORT/TOKEN/ and everything is below it, so the page uses
// relative addresses ("api/status", "app.js") and keeps its view in the fragment. "" is index.html;
// the .html, .js, .css and .svg files below this folder are served under their own paths. The
// content security policy allows no inline script, <style> or style attribute (el.style works).
//
// A field marked `?` is left out, never null. A number that is not finite is null. All text comes
// from rules and players: show it as text.

export interface Routes {
  /** Cheap: poll it. */
  "api/status": { query: {}; reply: Status };
  /** Resolves a moment, or moves `step` frames that took time or logged something (may be < 0). */
  "api/moment": { query: At & { step?: number }; reply: Moment };
  /** By id. `q` has words that must all be in the label, archetype, team or a tag. */
  "api/entities": { query: At & Paged & { q?: string }; reply: Page<EntityRow> & { at: Moment } };
  /** Every entity that has a position. */
  "api/map": { query: At; reply: { at: Moment; bodies: Body[] } };
  /** 404 for an id that the recording never has. */
  "api/entity": { query: At & { id: number }; reply: EntityReply };
  /** Of every attribute that is a number, or only of `attribute`. `points` is 400 by default. */
  "api/series": {
    query: Range & { id: number; attribute?: string; points?: number };
    reply: { series: Series[] };
  };
  "api/lanes": { query: Range & { id: number }; reply: { lanes: Lane[] } };
  /** For the timeline's backdrop: sums over `buckets` equal spans (200 by default). */
  "api/activity": { query: Range & { id?: number; buckets?: number }; reply: Activity };
  /**
   * Oldest first. `id` is either party, `kinds` has commas, `q` has words. Without `kinds`, minor
   * events are left out. `near` (a frame), in place of `offset`, gives the page around that moment.
   * A long search answers with status 202 until it has been asked often enough to finish.
   */
  "api/log": {
    query: Range & Paged & { id?: number; kinds?: string; q?: string; near?: number };
    reply: Page<LogEvent>;
  };
  /** How any event of the log came about. */
  "api/story": { query: { event: number }; reply: Story };
  /** The blows and heals in the `seconds` (10 by default) up to an event, such as a death. */
  "api/recap": { query: { event: number; seconds?: number }; reply: Recap };
  /** With `id`, only that entity's row. The largest first; `limit` is 100 by default. */
  "api/meters": {
    query: Range & { kind: MeterKind; id?: number; limit?: number };
    reply: Meter;
  };
  /** The first request starts it in the background. Ask again until `progress` is 1. */
  "api/profile": { query: {}; reply: Profile };
  /** A rule file as it was recorded, for a `Place`. */
  "api/source": { query: { file: string }; reply: { file: string; text: string } };
  /**
   * Sets the moment from which edited rules are played (the start, until this is called). The
   * server watches the files, and plays again by itself whenever one is saved.
   */
  "api/what-if": { query: At; reply: WhatIf };
}

/** The reply with any status but 200. */
export interface Failure {
  error: string;
}

/**
 * A moment to look at: a frame, or else the last frame that ended by `t`, or else the last that is
 * indexed. One out of range is clamped.
 */
export interface At {
  frame?: number;
  t?: number;
}

/** In `t`; all that is indexed by default. */
export interface Range {
  from?: number;
  to?: number;
}

/** `limit` is 100 by default and 1000 at most. */
export interface Paged {
  offset?: number;
  limit?: number;
}

export interface Page<Row> {
  total: number;
  offset: number;
  rows: Row[];
}

/** The state after a frame, which is one call by the host. Frames count from 1. */
export interface Moment {
  frame: number;
  /** The timeline's seconds: the world's clock, but it never goes back at a rollback or restore. */
  t: number;
  /** The world's own clock. */
  clock: number;
}

export interface Status {
  /** The file's name. */
  title: string;
  kind: "recording" | "save" | "scenario";
  /** Changes whenever a reply for the whole range might: more is indexed, or a what-if moved. */
  revision: number;
  first: Moment;
  /** The last that is indexed. Nothing later can be asked for yet. */
  last: Moment;
  /** In the file. */
  frames: number;
  /** Of indexing, from 0 to 1. */
  progress: number;
  /** The file grew in the last few seconds. */
  live: boolean;
  events: number;
  /** The attribute that meters, bars and deaths go by, if the rules have it. */
  health?: string;
  /** Around every position seen so far. Missing if there is none, and so no map. */
  bounds?: { left: number; right: number; bottom: number; top: number };
  teams: string[];
  /** Such as a file cut short, a hash that differs, or a replay that had to stop. */
  problems: { level: "warning" | "error"; message: string; frame?: number }[];
  what_if: WhatIf;
}

export interface WhatIf {
  /** "unwatched": no rule file was found on disk (see --rules). "same": none is edited. */
  state: "unwatched" | "same" | "playing" | "done" | "failed";
  /** The paths on disk that are watched, and those of them that differ from the recording. */
  watched: string[];
  edited: string[];
  from: Moment;
  progress: number;
  /** With "failed": the mistakes in the edited rules. */
  message?: string;
  /** Definitions, such as `effect "Burn"`. */
  changed: string[];
  /** From this `t` the result is a guess: `missing` answers or inputs could not be matched. */
  guessed?: number;
  missing: number;
}

/** Names an entity, whether or not it is still there. */
export interface Ref {
  id: number;
  /** Its name, or such as "Goblin#12". */
  label: string;
  team?: string;
}

/** A line of a rule file. */
export interface Place {
  file: string;
  line?: number;
}

export type Value = number | boolean | string | null;

export interface EntityRow extends Ref {
  archetype?: string;
  missile?: string;
  health?: number;
  max_health?: number;
  effects: number;
  casting?: string;
}

export interface Body extends Ref {
  x: number;
  y: number;
  radius: number;
  facing: [number, number];
  missile?: string;
  /** Of its health, from 0 to 1. */
  share?: number;
}

export interface EntityReply {
  at: Moment;
  ref: Ref;
  /** Missing if it was there from the start, or stays to the end. */
  spawned?: Moment;
  destroyed?: Moment;
  /** Missing if it is not in the world at this moment. */
  entity?: Entity;
}

export interface Entity {
  archetype?: string;
  level: number;
  owner?: Ref;
  position?: [number, number, number];
  attributes: Attribute[];
  effects: Effect[];
  tags: Tag[];
  abilities: Ability[];
  casts: Cast[];
  params: Param[];
}

export interface Attribute {
  name: string;
  value: Value;
  base: Value;
  min?: number;
  max?: number;
  clamped: boolean;
  /** What `explain` prints, in several lines. */
  text: string;
  contributions: {
    op: "add" | "percent" | "multiply" | "override" | "min" | "max";
    value: Value;
    /** The effect's name, or the ledger's key. */
    key: string;
    stage: number;
    /** "counts", or why not, such as "inhibited". */
    standing: string;
    remaining?: number;
    source?: Ref;
  }[];
  place?: Place;
}

export interface Effect {
  id: number;
  name: string;
  source?: Ref;
  ability?: string;
  stacks: number;
  /** Both are missing if it is endless. */
  remaining?: number;
  duration?: number;
  next_tick?: number;
  absorb?: number;
  uses?: number;
  active: boolean;
  tags: string[];
  params: Param[];
  place?: Place;
}

export interface Tag {
  name: string;
  /** "entity" is its archetype or `add_tag`. */
  grants: { kind: "effect" | "cast" | "entity"; name?: string; source?: Ref }[];
}

export interface Ability {
  name: string;
  level?: number;
  cost: { attribute: string; amount: number }[];
  /** Seconds left of the cooldown, and its whole length. */
  remaining: number;
  cooldown: number;
  charges: number;
  max_charges: number;
  /** Empty if it can be used. That it needs a target is not counted. */
  why_not: { reason: string; message: string }[];
  place?: Place;
}

export interface Cast {
  id: number;
  name: string;
  target?: Ref;
  /** In its cast time. */
  casting: boolean;
  /** Of the wait; missing if that has no end. */
  remaining?: number;
  duration?: number;
  /** Where its script waits, with that line's text. */
  waits_at?: Place & { code?: string };
  params: Param[];
  place?: Place;
}

/** `text` is the value as Lua would write it. */
export interface Param {
  name: string;
  text: string;
  entity?: Ref;
}

/** Steps: a value holds until the next point. Thinning keeps the peaks and the troughs. */
export interface Series {
  attribute: string;
  points: [t: number, value: number][];
  /** Under the edited rules, from the what-if's moment on. */
  what_if?: [t: number, value: number][];
}

/** One for each ability and effect. Spans are by start, and may overlap. */
export interface Lane {
  kind: "cast" | "effect";
  name: string;
  /** `to` and `reason` are missing while it lasts. `event` is its start in the log. */
  spans: { from: number; to?: number; reason?: string; source?: Ref; event?: number }[];
}

export interface Activity {
  from: number;
  to: number;
  damage: number[];
  healing: number[];
  /** The first 200. */
  deaths: { t: number; event: number; who: Ref }[];
}

/** From "change" on they are minor. "change" is a hit on another attribute than health. */
export type EventKind =
  | "damage"
  | "heal"
  | "death"
  | "cast"
  | "cast_refused"
  | "cast_cancelled"
  | "effect_applied"
  | "effect_stacked"
  | "effect_removed"
  | "effect_refused"
  | "spawned"
  | "destroyed"
  | "error"
  | "change"
  | "cast_finished"
  | "tag"
  | "event"
  | "cue";

export interface LogEvent {
  /** Its number, from 1, for `event` in a query. */
  event: number;
  frame: number;
  t: number;
  kind: EventKind;
  /** Whom it happened to, or who cast. Only an error has none. */
  who?: Ref;
  /** The source of a hit or an effect, the killer, or a cast's target. */
  other?: Ref;
  /** The ability, effect or tag. */
  name?: string;
  /** A hit's: positive for "damage" and "heal", signed for "change". */
  amount?: number;
  /** What follows `who.label` to make a sentence: "takes 12 from Aria's Fireball". */
  text: string;
}

export interface Story {
  event: LogEvent;
  hit?: {
    attribute: string;
    /** Signed: before any interceptor, and what landed. */
    raw: number;
    amount: number;
    absorbed: number;
    overkill: number;
    tags: string[];
  };
  /** In order: what led to it, the event itself (role "event"), and what it set off. */
  steps: StoryStep[];
}

export interface StoryStep {
  role: "cause" | "cast" | "effect" | "script" | "interceptor" | "event" | "consequence";
  /** A whole sentence or label, such as `effect "Armor" intercept`. */
  text: string;
  /** For indenting consequences of consequences; otherwise 0. */
  depth: number;
  entity?: Ref;
  place?: Place;
  /** An interceptor's: the signed amount. */
  before?: number;
  after?: number;
  /** If it is in the log. */
  event?: number;
}

export interface Recap {
  event: LogEvent;
  damage: number;
  healing: number;
  /** Oldest first, the last 200 at most. `health` is what was left after it. */
  blows: (LogEvent & { health?: number })[];
}

/** Done by, taken by, healed by; and for "uptime", the seconds that each effect was on a holder. */
export type MeterKind = "damage" | "taken" | "healing" | "uptime";

export interface Meter {
  from: number;
  to: number;
  total: number;
  /** A row is an entity (a summon counts for its owner), but for "uptime" without `id` an effect. */
  rows: MeterRow[];
}

export interface MeterRow {
  label: string;
  entity?: Ref;
  total: number;
  /** Per second; for "uptime", the share of the time from 0 to 1 (of an effect: its holders' mean). */
  rate: number;
  count: number;
  /** By ability or effect; for an effect's uptime, by holder. The largest 20. */
  parts: { label: string; total: number; rate: number; count: number }[];
}

export interface Profile {
  progress: number;
  /** Processor seconds in the rules' functions. */
  seconds: number;
  /** The slowest first. `own` leaves out the functions that it set off. */
  rows: {
    kind: string;
    name: string;
    hook: string;
    place?: Place;
    calls: number;
    own: number;
    total: number;
    /** Its slowest call. */
    worst: number;
    worst_frame: number;
  }[];
}
