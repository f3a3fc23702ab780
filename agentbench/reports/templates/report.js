"use strict";
// Opens trials and turns the matrix's pages. Every part is HTML that the templates have escaped.

const MARKS = { solved: "✓", failed: "✗", unscored: "?", error: "!" };
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
const wanted = new WeakMap();

/** From the web app, or from the chunk of report.html that holds it. */
async function part(key) {
  const source = document.body.dataset.parts;
  if (source) return (await fetch(source + key)).text();
  await parsed;
  const chunk = document.querySelector(`[data-keys~="${CSS.escape(key)}"]`);
  const bytes = Uint8Array.from(atob(chunk.textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).json())[key];
}

async function showPart(holder, key) {
  wanted.set(holder, key);
  const html = await part(key).catch(() => '<p class="notice bad">This could not be loaded.</p>');
  if (wanted.get(holder) === key) holder.innerHTML = html;
}

async function openTrials(trials) {
  await parsed;
  const drawer = document.getElementById("drawer");
  const tabs = trials.map(([key, repeat, state]) => {
    const tab = document.createElement("button");
    tab.className = state;
    tab.textContent = `${MARKS[state]} ${repeat}`;
    tab.title = `Repeat ${repeat}: ${state}`;
    tab.onclick = async () => {
      drawer.querySelector("[aria-current]")?.removeAttribute("aria-current");
      tab.setAttribute("aria-current", "true");
      await showPart(drawer.querySelector("article"), key);
    };
    return tab;
  });
  drawer.querySelector("nav").replaceChildren(...(tabs.length > 1 ? ["Repeat", ...tabs] : []));
  // What went wrong is what people come to see.
  await (tabs.find((tab) => tab.className !== "solved") ?? tabs[0]).onclick();
  drawer.showModal();
  drawer.querySelector("article").scrollTop = 0;
}

async function turnPage(control) {
  if (!control.reportValidity()) return;
  const holder = control.closest("[data-holder]");
  const place = [...holder.querySelectorAll("[data-part]")].indexOf(control);
  await showPart(holder, control.dataset.part + (control.valueAsNumber || control.value));
  holder.querySelectorAll("[data-part]")[place]?.focus();
}

addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-trials], [data-trial]")?.dataset;
  if (opener) openTrials(opener.trials ? JSON.parse(opener.trials) : [[opener.trial]]);
  else if (target.matches("button[data-part]")) turnPage(target);
  else if (target.id === "drawer") target.close();
});
addEventListener("change", ({ target }) => target.matches("[data-part]") && turnPage(target));
