// The console's routes, with the token from the printed link.

const TIMEOUT = 10_000; // milliseconds; downloads and erasure may take longer

// The token leaves the address bar, where a participant could read it, and outlives a reload.
function takeToken() {
  if (!location.hash) return;
  sessionStorage.setItem("console-token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
takeToken();
addEventListener("hashchange", takeToken);

async function request(path, body, timeout) {
  const reply = await fetch(`/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${sessionStorage.getItem("console-token")}` },
    body: body && JSON.stringify(body),
    signal: timeout && AbortSignal.timeout(timeout),
  }).catch(() => {
    throw new Error("the study does not answer; if it was restarted, open the new link it printed");
  });
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply;
}

const json = async (path, body) => (await request(path, body, TIMEOUT)).json();

export const overview = () => json("overview");
export const addresses = () => json("addresses");
export const beliefs = (participant) => json("beliefs", { participant });
export const release = (participant) => json("release", { participant });
export const mark = (participant, mark) => json("mark", { participant, mark });
export const skip = (participant) => json("skip", { participant });
export const withdraw = (participant) => request("withdraw", { participant });
export const arm = () => json("robot/arm", {});
export const stop = () => json("robot/stop", {});
export const tables = async (deidentify) => (await request("export", { deidentify })).blob();
export const report = async () => (await request("report")).blob();
