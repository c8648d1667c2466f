// Comforts only: every page works without this file.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const waiting = document.querySelector(".waiting");
const unsaved = new Set();
let leaving = false;
let typing = false;

function followProgress(box) {
  const stage = box.querySelector("[role=status]");
  async function ask() {
    try {
      const job = await (await fetch("/progress")).json();
      // Loading this page again would cancel the link that the visitor has just followed.
      if (leaving) return setTimeout(ask, 400);
      const hasResult = !job.running || job.done > Number(box.dataset.done);
      if (hasResult && box.dataset.page && !typing) return location.assign(`/${box.dataset.page}`);
      if (hasResult && box.dataset.page) box.querySelector("a[hidden]")?.removeAttribute("hidden");
      if (!job.running && box.dataset.page) return all("label, button", box).forEach((each) => each.remove());
      if (!job.running) return box.remove();
      stage.textContent = job.stage;
      box.querySelector("progress").value = job.share;
    } catch {
      stage.textContent = "The workbench does not answer. Is it still running?";
    }
    setTimeout(ask, 400);
  }
  ask();
}

function showNeededOperands(picker) {
  const count = Number(picker.elements.operator.selectedOptions[0].dataset.slots);
  all(".slot", picker).forEach((slot, position) => {
    slot.hidden = position >= count;
    slot.querySelector("input").hidden = !["#", '"'].includes(slot.querySelector("select").value);
  });
}

function checkSize(input) {
  const { maxBytes, tooLarge } = document.body.dataset;
  const size = [...input.files].reduce((total, file) => total + file.size, 0);
  input.setCustomValidity(size > Number(maxBytes) ? tooLarge : "");
}

function onSubmit(event) {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  unsaved.delete(form);
  waiting.hidden = false;
  if ("download" in form.dataset) setTimeout(awaitDownload, 500);
}

// A download does not say when it has begun. But a visitor's steps are answered in turn.
async function awaitDownload() {
  await fetch(location.href, { method: "HEAD" }).catch(() => null);
  waiting.hidden = true;
}

// An error is the answer to a form, which Back and Reload would have to send again.
const { address } = document.body.dataset;
if (address && document.querySelector(".problem")) history.replaceState(null, "", address);

all(".job").forEach(followProgress);
all("[type=file]").forEach((input) => input.addEventListener("change", () => checkSize(input)));
all("[data-warn-unsaved]").forEach((form) => form.addEventListener("input", () => unsaved.add(form)));
all(".grounding").forEach((grid) => {
  grid.addEventListener("input", (event) => event.target.classList.replace("guessed", "declared"));
});
all(".picker").forEach((picker) => {
  picker.addEventListener("change", () => showNeededOperands(picker));
  showNeededOperands(picker);
});
// Results that come in must not replace a page on which something has been typed.
addEventListener("input", () => (typing = true));
addEventListener("submit", onSubmit);
addEventListener("pageshow", () => {
  waiting.hidden = true;
  leaving = false;
});
addEventListener("beforeunload", (event) => {
  leaving = !unsaved.size;
  if (leaving) return;
  waiting.hidden = true;
  event.preventDefault();
});
