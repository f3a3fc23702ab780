"use strict";
// The suite editor. The draft's text lives here; each step sends it, with the fields that were changed.

const editor = one("#editor");
const draft = { ...JSON.parse(one("#state").textContent), view: 0 };
let saved = draft.source;
let drawn = new Map();
let queue = Promise.resolve();

const changed = () => [...drawn].filter(([field, value]) => field.value !== value).map(([field]) => field);
const unsaved = () => draft.source !== saved || changed().length > 0;
const markUnsaved = () => (one("#unsaved").hidden = !unsaved());

async function take(action, { view = draft.view, check = "", button } = {}) {
  const fields = changed();
  const source = fields.find((field) => field.id === "source")?.value ?? draft.source;
  const changes = fields
    .filter((field) => field.dataset.location)
    .map(({ dataset, value }) => ({ location: JSON.parse(dataset.location), kind: dataset.kind, value }));
  // Whatever was typed while the answer is on its way would be lost.
  editor.inert = true;
  const body = { source, version: draft.version, view, changes, action, check };
  const answer = await post(location.pathname, body, button);
  editor.inert = false;
  tell(answer);
  if (!answer.html) return;
  Object.assign(draft, { source: answer.source, version: answer.version, view: answer.view });
  if (action === "save") saved = draft.source;
  const offset = one("nav div", editor)?.scrollTop ?? 0;
  editor.innerHTML = answer.html;
  one("nav div", editor).scrollTop = offset;
  drawn = new Map(all("[data-location], #source", editor).map((field) => [field, field.value]));
  markUnsaved();
}

/** One at a time, since each builds on the draft that the last gave. */
const step = (action, details) => (queue = queue.then(() => take(action, details)));

addEventListener("click", async ({ target }) => {
  const { action, view } = target.dataset;
  if (view) step("show", { view: JSON.parse(view) });
  if (action) step(action, { check: action === "add_check" ? one("#new-check").value : target.value, button: target });
  if (target.id === "delete" && confirm("Delete this suite's file? Past runs keep their own copy.")) {
    const answer = await post(`${location.pathname}/delete`, { version: draft.version }, target);
    tell(answer);
  }
});
editor.addEventListener("input", markUnsaved);
editor.addEventListener("change", ({ target }) => "redraws" in target.dataset && step("show"));
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
step("show");
