// Requests to the server, and a heartbeat that keeps the offline banner true.

import { getElement } from "./dom.js";

const HEARTBEAT_INTERVAL_MS = 2000;
const HEARTBEAT_TIMEOUT_MS = 4000;
const OFFLINE_MESSAGE = "The server does not respond.";

let pendingRequests = new AbortController();
let connectedInstance = null;

/** Returns the JSON response of `endpoint`, or throws an error whose message is for the user. */
export async function callEndpoint(endpoint, request) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  const { signal } = pendingRequests;
  let body;
  try {
    body = await (await fetch(`api/${endpoint}`, { ...options, signal })).json();
  } catch {
    if (!signal.aborted) markOffline();
    throw new Error(OFFLINE_MESSAGE);
  }
  if (body.error) throw new Error(body.error[0].toUpperCase() + body.error.slice(1));
  return body;
}

/** Calls `onConnect` with the response of /api/models at first, and whenever the server returns or restarts. */
export async function monitorServer(onConnect) {
  const signal = AbortSignal.timeout(HEARTBEAT_TIMEOUT_MS);
  const catalog = await fetch("api/models", { signal }).then((response) => response.json()).catch(() => null);
  setTimeout(() => monitorServer(onConnect), HEARTBEAT_INTERVAL_MS);
  if (!catalog?.instance) {
    markOffline();
  } else if (catalog.instance !== connectedInstance) {
    connectedInstance = catalog.instance;
    getElement("offline").hidden = true;
    onConnect(catalog);
  }
}

function markOffline() {
  connectedInstance = null;
  getElement("offline").hidden = false;
  pendingRequests.abort(); // A request to a server that hangs would never settle.
  pendingRequests = new AbortController();
}
