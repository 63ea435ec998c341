// The bar above the chat that leads through the tour. The server remembers the step.
import { post } from "../api.js";
import { dots } from "../chat/message.js";
import { byId, showError, el, fill, icon } from "../dom.js";
import { closeDrawers } from "../layout.js";
import { goTo, myDm, on, state } from "../state.js";
import { STEPS } from "./steps.js";

// The same button at every step, so that someone on the keyboard can go through the tour with Enter alone.
const next = el("button.primary", { onclick: act });
const words = el("div", { "aria-live": "polite" });
let running = false;
let shown;

const moveTo = (step) => post("tour", { step }).catch(showError);
const currentStep = () => STEPS[state.status.tourStep];
const mustStartBot = () => state.status.bot === "offline" && !currentStep().worksOffline;

export function startTour() {
  const end = { "aria-label": "End the tour", title: "End the tour", onclick: () => moveTo(STEPS.length) };
  fill(byId("tour"), words, next, el("button.plain", end, icon("close")));
  byId("restart-tour").onclick = () => {
    closeDrawers();
    moveTo(0);
  };
  on("status", draw);
}

function draw() {
  const step = currentStep();
  byId("tour").hidden = !step;
  if (!step) return;
  if (step !== shown) {
    const progress = el("small", {}, `Tour · ${STEPS.indexOf(step) + 1} of ${STEPS.length}`);
    fill(words, el("h2", {}, step.title, progress), el("p", {}, step.text));
    shown = step;
  }
  const { busy, bot } = state.status;
  const waiting = running || Boolean(busy) || bot === "starting";
  next.ariaDisabled = String(waiting);
  fill(next, waiting ? [dots(), busy ?? step.button] : mustStartBot() ? "Start the bot" : step.button);
}

async function act() {
  if (next.ariaDisabled === "true") return;
  const [index, startOnly] = [state.status.tourStep, mustStartBot()];
  running = true;
  draw();
  try {
    if (!STEPS[index].keepsChannel) goTo(myDm().id);
    await (startOnly ? post("controls/start") : STEPS[index].run());
    // The tour may have been ended while this step ran.
    if (!startOnly && state.status.tourStep === index) await moveTo(index + 1);
  } catch (error) {
    showError(error);
  }
  running = false;
  draw();
}
