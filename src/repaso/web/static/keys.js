// The keys. Each only presses what a mouse could, so the pages work without this file.
// data-stop marks what J and K go through, data-start the one to begin at, and data-key what a key presses.

const stops = () => [...document.querySelectorAll("[data-stop]")].filter((stop) => stop.offsetParent);
const currentStop = () => document.activeElement.closest("[data-stop]");

function goTo(stop, block = "nearest") {
  stop?.focus({ preventScroll: true });
  stop?.scrollIntoView({ block });
}

function move(step) {
  const all = stops();
  goTo(all[Math.max(0, Math.min(all.indexOf(currentStop()) + step, all.length - 1))]);
}

function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// An answer is only ever for the change that has the focus, and not once that is scrolled away.
function press(key) {
  const controls = [...document.querySelectorAll("[data-key]")].filter((control) => control.dataset.key === key);
  const control = controls.find((one) => one.offsetParent && [null, currentStop()].includes(one.closest("[data-stop]")));
  if (control?.closest("[data-stop]") && !isInSight(currentStop())) goTo(currentStop());
  else if (control?.matches("input")) control.focus();
  else control?.click();
  return Boolean(control);
}

function whileTyping(event) {
  const { form } = event.target;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  else if (event.key === "Escape" && form.closest(".editor")) form.reset();
  else if (event.key === "Escape") event.target.blur();
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.target.matches("input, textarea, .editor form *")) return whileTyping(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  // A key that is held down must not answer change after change.
  else if (!event.repeat && press(key)) event.preventDefault();
});

for (const editor of document.querySelectorAll(".editor")) {
  const text = editor.querySelector("textarea");
  editor.querySelector("summary").addEventListener("click", (event) => {
    event.preventDefault();
    editor.open = true;
    text.focus();
    text.setSelectionRange(text.value.length, text.value.length);
  });
  editor.addEventListener("reset", () => {
    editor.open = false;
    goTo(editor.closest("[data-stop]"));
  });
}

// A second press would be told that the change was decided meanwhile, and hide what came of the first.
let sent = false;
document.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = event.target.method === "post";
});
addEventListener("pageshow", () => (sent = false));

const start = document.querySelector(".editor[open] textarea") ?? document.querySelector("[data-start]");
if (start && start === stops()[0]) start.focus({ preventScroll: true });
else goTo(start);
