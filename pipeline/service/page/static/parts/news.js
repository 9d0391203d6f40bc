// What the player must hear of, such as a solution that came too late. It is saved until they have closed it.

import { dayText, refusalText, t } from "../texts/texts.js";
import { clearNotice, notice } from "./notice.js";
import { load, onSavedElsewhere, save, savedKeys } from "./saved.js";

/**
 * @typedef {object} News
 * @property {string} text The key of its text, below `news.`.
 * @property {string} [date] The day that it is about.
 * @property {string} [code] The refusal that it is about.
 * @property {boolean} [good]
 */

/** @type {(id: string, news: News) => void} */
export function addNews(id, news) {
  save(`news.${id}`, news);
  show(`news.${id}`);
}

export function showNews() {
  savedKeys("news.").forEach(show);
}

/** @param {string} key */
function show(key) {
  /** @type {News | null} */
  const news = load(key);
  if (!news) return clearNotice(key);
  const text = t(`news.${news.text}`, {
    day: news.date && dayText(news.date, { day: "numeric", month: "long" }),
    why: news.code && refusalText(news.code),
  });
  notice(key, text, { good: news.good, onClose: () => save(key, null) });
}

onSavedElsewhere("news.", show);
