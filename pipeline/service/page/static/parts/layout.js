// The layout that every screen with a board shares.

import { h } from "./dom.js";

/**
 * On a phone, the head, the board and the tools fill the first screen, and `more` follows below.
 * @param {{ kind?: string, head: Node, board: unknown, tools: Node, more: unknown }} parts
 * @returns {HTMLElement}
 */
export const playLayout = ({ kind, head, board, tools, more }) =>
  h("div.play", { class: kind }, h("div.first", head, h("div.stage", board), tools), h("div.more", more));
