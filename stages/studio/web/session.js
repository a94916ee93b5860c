// The server's state, what the user has chosen, and every request between the two.

/**
 * @typedef {[string[], unknown]} Change a place under the subject, and its value; null removes it
 * @typedef {{name: string, role: string, side: string | null, twin: string | null, joints: string[], limb: boolean}} Chain
 * @typedef {{name: string, kind: string, joints: string[]}} Handle
 * @typedef {{joints: Record<string, number[]>, confidence: Record<string, number>, handles: Handle[],
 *   roles: Record<string, string>, facing: string, warnings: string[]}} Rig
 * @typedef {{name: string, frame: number, played: number, label: string, settings: any, rig: Rig | null,
 *   footage: {count: number, width: number, height: number} | null, refusal: string | null,
 *   plan: {chains: Chain[], clips: Record<string, {gait: boolean}>},
 *   layers: {name: string, depth: number, colour: string}[], review: {verdict: string, problems: any[]} | null,
 *   emitted: {view: string} | null, downloads: string[], stamp: string,
 *   track_stamp: string, puppet_stamp: string, emitted_stamp: string}} Subject
 */

const token = location.hash.slice(1) || sessionStorage.getItem("token") || "";
sessionStorage.setItem("token", token);
history.replaceState(null, "", "/");
addEventListener("hashchange", () => location.reload());

export const ui = {
  subject: "",
  frame: 0,
  mode: "Joints",
  tool: "",
  clip: "walk",
  /** Its diameter, in frame pixels. */
  brush: 24,
  layer: "",
  bone: "",
  /** Where the playhead last rested, in seconds. Sliders set their key there. */
  moment: 0,
  /** The joint that the next click places. */
  placing: "",
  /** The problem's place that is ringed. @type {number[] | null} */
  ring: null,
  message: "",
  offline: "",
  adding: "",
  saving: 0,
  /** Whether SAM is at work on the frame on show, and how often it has answered. */
  segmenting: false,
  answers: 0,
  scrubbing: false,
};

/** The server's last word. @type {any} */
export let state = null;

export const changes = new EventTarget();

/** @param {Partial<typeof ui>} chosen */
export function choose(chosen = {}) {
  Object.assign(ui, chosen);
  changes.dispatchEvent(new Event("change"));
}

/** @returns {Subject} */
export const subject = () => state?.subject;
export function needsBox() {
  const sam = subject()?.settings.mask?.sam;
  return Boolean(sam) && !sam.prompts?.length;
}
export const override = () => subject().settings.overrides?.[subject().frame] ?? {};
/** @param {string[]} place */
export const inFrame = (...place) => ["overrides", subject().label, ...place];

/** @param {string} path @param {Record<string, unknown>} values */
export function address(path, values = {}) {
  const all = { subject: ui.subject, frame: ui.frame, ...values, token };
  return `/api/${path}?${new URLSearchParams(/** @type {any} */ (all))}`;
}

/** @param {string} url @param {RequestInit} options */
async function request(url, options = {}) {
  const response = await fetch(url, { ...options, headers: { "X-Token": token } }).catch(
    (error) => {
      throw error.name === "AbortError"
        ? error
        : new Error("The studio is not running. Start it again: foundrig studio");
    },
  );
  const answer = await response
    .json()
    .catch(() => ({ error: "The studio failed. Its terminal says why." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {string} verb @param {object} values */
export function ask(verb, values = {}) {
  const body = JSON.stringify({ subject: ui.subject, frame: ui.frame, ...values });
  return request(`/api/${verb}`, { method: "POST", body });
}

/** @param {any} fresh */
function adopt(fresh) {
  if (state && fresh.version < state.version) return;
  const shown = fresh.subject;
  const known = ui.subject in fresh.subjects;
  // An answer about a frame that is no longer on show still holds the file's revision.
  const elsewhere = shown && known && (shown.name !== ui.subject || shown.frame !== ui.frame);
  state = elsewhere ? { ...fresh, subject: subject() } : fresh;
  if (!shown) ui.subject = "";
  if (!shown || known) return;
  if (needsBox()) ui.mode = "Mask";
  show(shown.name, shown.frame);
}

let queue = Promise.resolve(true);

/** Requests that change something go one at a time, each made from the answer to the one before.
 * Resolves to whether it was done.
 * @param {() => Promise<any>} send */
function inTurn(send) {
  choose({ saving: ui.saving + 1, message: "" });
  queue = queue
    .then(send)
    .then(adopt)
    .then(
      () => true,
      (error) => {
        choose({ message: error.message });
        return false;
      },
    )
    .finally(() => choose({ saving: ui.saving - 1 }));
  return queue;
}

/** @param {string} verb @param {object} values */
export function act(verb, values = {}) {
  const view = { subject: ui.subject, frame: ui.frame };
  return inTurn(() => ask(verb, { ...view, revision: state.revision, ...values }));
}

/** A value may be a function, to be worked out once the edits before it are saved.
 * @param {string} label @param {Change[]} list */
export function edit(label, ...list) {
  return editWith(label, async () =>
    list.map(([place, value]) => [place, typeof value === "function" ? value() : value]),
  );
}

/** Names the present run of arrow keys, whose edits are undone together. */
let nudges = "";
addEventListener("keydown", ({ key }) => {
  if (key.startsWith("Arrow")) nudges ||= crypto.randomUUID();
  else if (key !== "Shift") nudges = "";
});
addEventListener("pointerdown", () => {
  nudges = "";
});

/** @param {string} label @param {() => Promise<Change[]>} worked once earlier edits are saved */
export function editWith(label, worked) {
  const [name, run] = [ui.subject, nudges];
  return inTurn(async () => {
    const changes = (await worked()).map(([place, value]) => [["subjects", name, ...place], value]);
    return ask("edit", { revision: state.revision, label, changes, run });
  });
}

/** @param {string[]} place */
export const setter =
  (...place) =>
  (/** @type {unknown} */ value) =>
    edit(`set ${place.at(-1)}`, [place, value]);

/** @param {unknown[]} list @param {number} index */
export const without = (list, index) =>
  list.length > 1 ? list.filter((_, at) => at !== index) : null;

/** @param {"subject" | "prop"} kind @param {File} file */
export function upload(kind, file, values = {}) {
  if (file.size > state.upload_limit) {
    return choose({
      message: `${file.name} is past the limit of 1 GB for a dropped file. Trim it.`,
    });
  }
  return inTurn(async () => {
    choose({ adding: file.name });
    const url = address(`upload/${kind}`, { name: file.name, ...values });
    const fresh = await request(url, { method: "POST", body: file }).finally(() =>
      choose({ adding: "" }),
    );
    if (kind === "subject") {
      const mode = fresh.subject.settings.mask?.sam ? "Mask" : "Joints";
      state = fresh;
      choose({ mode, tool: "" });
      show(fresh.subject.name, fresh.subject.frame);
    }
    return fresh;
  });
}

let polling = new AbortController();

/** Shows a frame. Unless it is only being scrubbed past, the build turns to it too.
 * @param {string} name @param {number} frame */
export function show(name, frame, settled = true) {
  Object.assign(ui, { subject: name, frame, scrubbing: !settled, placing: "", ring: null });
  polling.abort();
  if (settled) act("focus");
}

export async function watch() {
  let known = "";
  for (;;) {
    polling = new AbortController();
    try {
      const fresh = await request(address("state", { known }), { signal: polling.signal });
      known = String(fresh.version);
      adopt(fresh);
      choose({ offline: "" });
    } catch (error) {
      known = "";
      if (polling.signal.aborted) continue;
      choose({ offline: /** @type {Error} */ (error).message });
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}
