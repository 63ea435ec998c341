// The people, roles and channels that an option or a menu can take.
import { DM, currentChannel, state } from "../state.js";

export const OPTION = { boolean: 5, user: 6, channel: 7, role: 8, mentionable: 9, attachment: 11 };
const MENU_OPTION_TYPES = { 5: OPTION.user, 6: OPTION.role, 7: OPTION.mentionable, 8: OPTION.channel };

const named = (sign) => ({ id, name }) => ({ name: sign + name, value: id });

/** `[{name, value}]`, or null where anything may be typed. */
export function choicesFor({ type, choices, channel_types: kinds }) {
  const inGuild = currentChannel().type !== DM;
  const people = [...state.people, state.bot].map(named("@"));
  const roles = inGuild ? state.roles.map(named("@")) : [];
  const fits = (channel) => inGuild === (channel.type !== DM) && (!kinds?.length || kinds.includes(channel.type));
  const byType = {
    [OPTION.boolean]: [true, false].map((value) => ({ name: value ? "True" : "False", value })),
    [OPTION.user]: people,
    [OPTION.role]: roles,
    [OPTION.mentionable]: [...people, ...roles],
    [OPTION.channel]: state.channels.filter(fits).map(named("#")),
  };
  return choices?.length ? choices : (byType[type] ?? null);
}

export function menuOptions(menu) {
  if (menu.options) return menu.options;
  return choicesFor({ ...menu, type: MENU_OPTION_TYPES[menu.type] }).map(({ name, value }) => ({ label: name, value }));
}
