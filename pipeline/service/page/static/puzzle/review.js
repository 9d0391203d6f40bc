// The review of an attempt, as steps to replay.

import { t } from "../texts/texts.js";

/** @import { MoveReview } from "speedfrog/api" */

/** @param {MoveReview[]} reviewed */
export function reviewSteps(reviewed) {
  return reviewed.map(({ move, lost, better, remaining, exact }) => {
    const verdict =
      lost === null ? t("review.fatal") : lost ? t("review.lost", { n: lost }) : remaining !== null && t("review.best");
    const rest =
      remaining === null
        ? t("review.hopeless")
        : remaining > 0 && t(exact ? "review.left" : "review.left_unproven", { n: remaining });
    return {
      move,
      better,
      badge: lost === null ? "!" : lost > 0 && `+${lost}`,
      note: [verdict, rest].filter(Boolean).join(" "),
    };
  });
}
