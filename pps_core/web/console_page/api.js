// The console's routes, with the token from the printed link.

import { requester } from "../static/private.js";

const TIMEOUT = 10_000; // milliseconds; downloads and erasure may take longer

const request = requester(
  "the study does not answer; if it was restarted, open the new link it printed",
);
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
export const backup = async () => (await request("backup")).blob();
export const report = async () => (await request("report")).blob();

export const crew = () => json("crew");
export const crewTable = async () => (await request("crew.csv")).blob();
export const enlist = async (file, options) =>
  (await request(`crew/import?${new URLSearchParams(options)}`, file)).json();
export const join = (record, participant) => json("crew/join", { record, participant });
export const lessons = (participant) => json("crew/lessons", { participant });
export const clear = (participant) => json("crew/clear", { participant });
export const card = (participant) => json("crew/card", { participant });
export const revoke = (participant) => json("crew/revoke", { participant });
