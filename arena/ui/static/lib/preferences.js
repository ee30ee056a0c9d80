// Choices kept in this browser. Inside a Space's frame storage may be blocked; they then last for the visit.

const KEY = "vlm-arena";

function read() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

export const preferences = read();

export function prefer(changes) {
  Object.assign(preferences, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...read(), ...changes })); // another tab may have written
  } catch {
    // blocked: see above
  }
}

/** By another tab. A token that merely changes says nothing, since each tab that opens stores its own. */
export function onTokenForgotten(listener) {
  const tokenIn = (stored) => JSON.parse(stored)?.token;
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (key === KEY && tokenIn(oldValue) && !tokenIn(newValue)) listener();
  });
}

/** Comparisons whose models this browser has shown, so that a vote on one is not taken for blind. */
export const noteRevealed = (ids) =>
  prefer({ revealed: [...new Set([...ids, ...(preferences.revealed ?? [])])].slice(0, 2000) });
