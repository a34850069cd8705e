// Asks the server of `gasket inspect`.

/** @import { Routes } from "./api.js" */

/** The server could not be reached at all. */
export class Unreachable extends Error {}

/** @param {object} fields those that are undefined or "" are left out */
export function queryString(fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given).toString();
}

/** @type {Map<string, any>} */
const lastAsked = new Map();

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Routes[R]["query"]} query
 * @returns {Promise<Routes[R]["reply"]>}
 */
export async function get(route, query) {
  lastAsked.set(route, query);
  const response = await fetch(`${route}?${queryString(query)}`).catch(() => {
    throw new Unreachable("The inspector's server does not answer.");
  });
  const reply = await response.json().catch(() => undefined);
  // A search that has been typed over is not worth finishing.
  if (response.status === 202) return get(route, lastAsked.get(route));
  if (response.ok && reply) return reply;
  throw new Error(reply?.error ?? `The server answered ${response.status}.`);
}

/** @type {Map<string, { key: string, reply: Promise<any> }>} */
const latest = new Map();

/**
 * As `get`, but the same question twice running is asked only once.
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Routes[R]["query"]} query
 * @param {number} [revision] for a reply that changes as the recording grows
 * @returns {Promise<Routes[R]["reply"]>}
 */
export function recall(route, query, revision) {
  const key = `${revision} ${queryString(query)}`;
  const known = latest.get(route);
  if (known?.key === key) return known.reply;
  const reply = get(route, query);
  latest.set(route, { key, reply });
  reply.catch(() => latest.delete(route));
  return reply;
}
