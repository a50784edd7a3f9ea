// Edits that change which controls there are. The server applies them (dashboard/shell/actions.py) and rebuilds the forms.
import * as address from "./address.js";
import { addClientside, nextRevision, setStore } from "./dash.js";
import { byId, find, whenPresent } from "./dom.js";
import { notify, offerUndo, withdrawUndo } from "./notices.js";
import * as problems from "./problems.js";
import * as state from "./state.js";

let revision = 0;
let pending = null; // the action that awaits its reply
let slidersDue = 0; // the revision that brings the sliders their new ends

const slidersShown = () => Number(find("#sliders > div")?.dataset.revision ?? 0);
export const isIdle = () => !pending && slidersShown() >= slidersDue;
const removes = ([name]) => name.startsWith("remove_");

/** `call` is the action's name and its arguments. */
export function act(call, draft = state.draft()) {
  revision = nextRevision();
  if (call[0] === "refresh_sliders") slidersDue = revision;
  else pending = { call, draft };
  setStore("action", { call: pending?.call ?? call, draft, revision });
}

async function finish(reply) {
  await whenPresent(`#strategies > [data-revision="${reply.revision}"]`);
  if (reply.revision !== revision || !pending) return;
  const { call, draft: before } = pending;
  pending = null;
  address.beginEdit();
  notify(null);
  byId("share-dialog").close();
  state.setDraft(reply.draft);
  const text = reply.notice ?? (removes(call) ? "Removed." : null);
  if (text) offerUndo(text, () => act(["restore"], before));
}

let seen = null;
state.changed.listen(() => {
  if (state.draft() === seen) return;
  seen = state.draft();
  withdrawUndo(); // it would take this edit back too
  if (pending) act(pending.call); // or its reply would bring back the draft without this edit
});
address.opened.listen(() => (seen = state.draft()));
for (const end of [address.leaving, problems.callbackFailed]) end.listen(() => ([pending, slidersDue] = [null, 0]));
problems.sliderWanted.listen((name, field) => act(["add_param", name, field]));

addClientside("shell", {
  acted: (reply) => void finish(reply),
  openFile(contents) {
    if (contents) act(["open_file", contents]);
    return null; // so that the same file can be opened again
  },
});

document.addEventListener("click", ({ target, detail: clicks }) => {
  const action = target.closest("button")?.dataset.action;
  if (!action) return;
  const call = JSON.parse(action);
  // After a removal the next row's × slides under the pointer, where the second half of a double click lands.
  if (!removes(call) || (clicks < 2 && !pending)) act(call);
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "choose-family" && !target.value) {
    Object.assign(byId("edit-game"), { open: true }).scrollIntoView({ block: "nearest" });
  } else if (target.dataset.action) act([...JSON.parse(target.dataset.action), target.value]);
  else if (target.closest(".slider-ends")) act(["refresh_sliders"]);
});

// On a closed list an arrow key would choose, and so act on, every entry that it passes.
document.addEventListener("keydown", (event) => {
  if (!event.key?.startsWith("Arrow") || !event.target.matches("select[data-action]")) return;
  try {
    event.target.showPicker();
    event.preventDefault();
  } catch {
    // Older browsers lack it, and a frame from another origin may not use it. The key then does what it always does.
  }
});
