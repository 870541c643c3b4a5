// Which game is this tab's, across reloads, links, duplicated tabs and Back.

let releaseClaim = () => {};

// Each entry in the history has its own game, and a new entry goes on with the tab's latest.
export function savedGame() {
  const [arrival] = performance.getEntriesByType("navigation");
  return (arrival?.type === "back_forward" && history.state?.game) || sessionStorage.getItem("game");
}

// With `keepLast`, Back returns to the game before.
export function saveGame(id, keepLast) {
  sessionStorage.setItem("game", id);
  history[keepLast ? "pushState" : "replaceState"]({ game: id }, "", "/");
}

// Resolves to false if another tab has the game, as happens when a tab is duplicated.
export function claim(id) {
  releaseClaim();
  if (!navigator.locks) return Promise.resolve(true);
  return new Promise((resolve, reject) => {
    const hold = (lock) => {
      resolve(Boolean(lock));
      return lock && new Promise((release) => (releaseClaim = release));
    };
    // An id may start with "-", which the name of a lock may not.
    navigator.locks.request(`game ${id}`, { ifAvailable: true }, hold).catch(reject);
  });
}
