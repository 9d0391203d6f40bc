// Handing a line of text to another app, or to the clipboard.

import { t } from "../texts/texts.js";
import { h } from "./dom.js";
import { toast } from "./notice.js";
import { button } from "./widgets.js";

/**
 * The text, and a button that shares it. A `secret` is only ever copied.
 * @type {(text: string, options?: { kind?: string, secret?: boolean }) => HTMLElement}
 */
export function shareBox(text, { kind = "", secret = false } = {}) {
  const line = h("p", text);
  const shares = !secret && "share" in navigator;

  async function share() {
    getSelection()?.selectAllChildren(line);
    try {
      if (shares) return await navigator.share({ text });
      await navigator.clipboard.writeText(text);
      toast(t("share.copied"));
    } catch (error) {
      // Browsers keep the clipboard from a page that came without TLS.
      if (/** @type {Error} */ (error).name !== "AbortError") toast(t("share.selected"));
    }
  }
  return h("div.share", line, button("share", shares ? t("share.share") : t("share.copy"), share, kind));
}
