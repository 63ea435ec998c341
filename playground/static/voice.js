// Joining and leaving a voice channel. No sound is carried: the bot is only told who is where.
import { post } from "./api.js";
import { avatar, byId, showError, el, fill } from "./dom.js";
import { findChannel, findUser, currentChannel, on, state, VOICE } from "./state.js";

const act = (action, details) => () => post(`chat/${action}`, details).catch(showError);

export function startVoice() {
  on("navigate voice", draw);
}

export function occupants(channel) {
  const line = ({ user, deaf }) =>
    el("p.occupant", {}, avatar(findUser(user)), findUser(user).name, deaf && el("small", {}, "deafened"));
  return state.voice.filter((each) => each.channel === channel.id).map(line);
}

function draw() {
  const mine = state.voice.find(({ user }) => user === state.me);
  byId("join").hidden = currentChannel().type !== VOICE || mine?.channel === state.channelId;
  byId("join").onclick = act("join_voice", { channel: state.channelId });
  byId("voice").hidden = !mine;
  if (!mine) return;
  fill(
    byId("voice"),
    el("p", {}, `In voice · ${findChannel(mine.channel).name}`),
    el("button", { onclick: act("deafen", { deaf: !mine.deaf }) }, mine.deaf ? "Undeafen" : "Deafen"),
    el("button.danger", { onclick: act("leave_voice") }, "Leave"),
  );
}
