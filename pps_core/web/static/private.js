// Requests of the console and the editor, with the token from the printed link.

// The token leaves the address bar, where a participant could read it, and outlives a reload.
function takeToken() {
  if (!location.hash) return;
  sessionStorage.setItem("console-token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
takeToken();
addEventListener("hashchange", takeToken);

/** Returns `request(path, body, timeout)`. It throws the server's error, or `silent` if none answers. */
export const requester = (silent) => async (path, body, timeout) => {
  const reply = await fetch(new URL(`../api/${path}`, import.meta.url), {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${sessionStorage.getItem("console-token")}` },
    body: body instanceof Blob ? body : body && JSON.stringify(body),
    signal: timeout && AbortSignal.timeout(timeout),
  }).catch(() => {
    throw new Error(silent);
  });
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply;
};
