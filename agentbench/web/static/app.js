"use strict";
// Sends forms as JSON, so that a refusal leaves what was typed in place, and keeps a live run's page fresh.

const POLL_MS = 1000;
const UNREACHABLE = "The app doesn't answer. Is `agentbench serve` still running?";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Shows an answer's `error`, or what it `said`, or clears the last. */
function tell({ error, said }) {
  const toast = one("#toast");
  toast.hidden = !(error || said);
  toast.className = error ? "notice bad" : "notice good";
  one("p", toast).textContent = error || said || "";
}

async function post(address, body, button) {
  const label = button?.textContent;
  if (button) Object.assign(button, { disabled: true, textContent: button.dataset.busy ?? label });
  try {
    const response = await fetch(address, { method: "POST", body: JSON.stringify(body) });
    const isJson = response.headers.get("content-type") === "application/json";
    const answer = isJson ? await response.json() : { error: await response.text() };
    if (answer.go) location.assign(answer.go);
    return answer;
  } catch {
    return { error: UNREACHABLE };
  } finally {
    if (button) Object.assign(button, { disabled: false, textContent: label });
  }
}

function valuesOf(form) {
  if (form.id === "review") {
    const grades = all(".case:has(:checked)", form).map((each) => ({
      trial: each.dataset.id,
      check: each.dataset.check,
      passed: one(":checked", each).value === "right",
      reason: one(".reason", each).value,
    }));
    return { grades };
  }
  const data = new FormData(form);
  return Object.fromEntries("single" in form.dataset ? data : [...data].map(([name]) => [name, data.getAll(name)]));
}

async function scan() {
  const list = one("#models");
  const answer = await post("/scan", { base_url: [one("[name=base_url]").value] }, one("#scan"));
  const ticked = all(":checked", list).map((box) => box.value);
  list.innerHTML = answer.html ?? '<p class="notice"></p>';
  if (answer.error) list.firstChild.textContent = answer.error;
  for (const box of all("input", list)) box.checked = ticked.includes(box.value);
}

/** Replaces only the regions that changed, and keeps the reader's place in them. */
async function follow() {
  const shown = new Map(all("[data-live]").map((region) => [region.id, region.outerHTML]));
  while (one("[data-running]")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    const response = await fetch(location.href).catch(() => null);
    if (!response) tell({ error: UNREACHABLE });
    if (!response?.ok) continue;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const fresh of all("[data-live]", page)) {
      if (shown.get(fresh.id) === fresh.outerHTML) continue;
      shown.set(fresh.id, fresh.outerHTML);
      const stale = document.getElementById(fresh.id);
      for (const matrix of all("[data-holder]", stale)) {
        const [key, holder] = [one("[data-showing]", matrix)?.dataset.showing, one(`#${matrix.id}`, fresh)];
        if (key && holder && !key.endsWith("/all/1")) await showPart(holder, key);
      }
      const offsets = all(".scroll", stale).map((each) => each.scrollLeft);
      stale.replaceWith(fresh);
      all(".scroll", fresh).forEach((each, index) => (each.scrollLeft = offsets[index] ?? 0));
    }
  }
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  tell(await post(form.dataset.post, valuesOf(form), event.submitter));
});
addEventListener("change", ({ target }) => {
  target.closest("[data-filter]")?.requestSubmit();
  if (target.closest("#ticked")) {
    const two = all("#ticked :checked").length === 2;
    Object.assign(one("#ticked button"), { disabled: !two, textContent: two ? "Compare" : "Tick two to compare" });
  }
});
addEventListener("click", ({ target }) => {
  if (target.matches("[data-dismiss]")) tell({});
  for (const menu of all(".drop[open]")) menu.open = menu.contains(target) && !target.matches("a");
});

if (one("#scan")) {
  one("#scan").onclick = scan;
  one("[name=base_url]").onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    scan();
  };
  scan();
}
follow();
